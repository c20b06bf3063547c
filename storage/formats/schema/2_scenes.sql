-- Format 2: what players ask the GM to play, and who has posted in each topic.
CREATE TABLE requests (
    post_id INTEGER NOT NULL,
    place INTEGER NOT NULL,
    tag TEXT NOT NULL,
    state TEXT NOT NULL,
    reference TEXT NOT NULL,
    PRIMARY KEY (post_id, place)
);
CREATE INDEX requests_open ON requests (post_id, place) WHERE state = 'open' OR state = 'waiting';

CREATE TABLE seen_posts (
    id INTEGER PRIMARY KEY,
    topic_id INTEGER NOT NULL,
    author TEXT NOT NULL,
    author_id INTEGER,
    words INTEGER NOT NULL
);
CREATE INDEX seen_posts_by_topic ON seen_posts (topic_id, id);
