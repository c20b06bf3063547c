// Reading the bot's records from the board. Anyone can post a link like the bot's, so a record
// counts only if the post that holds it is the bot's.

const ENGINES = {
  forumactif: {
    post: '[class*="post--"]',
    postId: /post--(\d+)/,
    author:
      '.postprofile-name, .post-author-name, .post_pseudo, span.name, h4.username, .postprofile-details > dt, p.author a[href*="/u"], .postprofile dt > strong',
    topic: "t%-",
    quoteForm: "post?mode=quote&p=",
    viewer: "",
  },
  phpbb: {
    post: "div.post",
    postId: /\bp(\d+)/,
    author: '.postprofile a[class^="username"], p.author strong',
    topic: "viewtopic.php?t=%",
    quoteForm: "",
    viewer: '#username_logged_in a[href*="u="], .header-profile a[href*="viewprofile"]',
  },
  mybb: {
    post: "div.post",
    postId: /post_(\d+)/,
    author: ".author_information .largetext",
    topic: "showthread.php?tid=%",
    quoteForm: "newreply.php?replyto=",
    viewer: '#panel .welcome a, #header a[href*="action=profile"]',
  },
};
const ACCOUNT = /(?:\/u|[?&]u(?:id)?=|\buser-)(\d+)/;
const TOPIC = /(?:\/t|[?&]t(?:id)?=|\bthread-)(\d+)/;
const PAGE = /\/t\d+p(\d+)-|[?&]start=(\d+)|[?&-]page[=-](\d+)/;
const RECORD = /([^\s="'\]]+(?:=[^\s="'\]#]+)*)#fb\.([\w-]+)/g;
const NOT_ITS_OWN = 'blockquote, code, [class*="signature"], .quote, dl.codebox:not(.spoiler)';
const MOST_PAGES = 20;
const MOST_CHECKED = 10;
const LAST_PAGES_SEARCHED = 3;

/** @typedef {{id: number, author: string, account: number, nodes: Element[], isSure: boolean}} ShownPost */
/** @typedef {{address: string, record: any}} Carried */

/**
 * Fetch a page of this board, whatever host the address names. Its scripts do not run.
 * @param {string} address
 * @returns {Promise<Document>}
 */
function fetchPage(address) {
  const { pathname, search } = new URL(address, location.href);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("GET", location.origin + pathname + search);
    request.responseType = "document";
    request.timeout = 20000;
    request.onloadend = () =>
      request.status === 200 && request.response
        ? resolve(request.response)
        : reject(new Error(pathname));
    request.send();
  });
}

/** @param {Element | null} node */
function accountIn(node) {
  const link = node?.closest("a") || node?.querySelector("a");
  return Number(ACCOUNT.exec(link?.getAttribute("href") || "")?.[1] || 0);
}

/** @param {BoardSettings} board */
function viewerOf(board) {
  const { viewer } = ENGINES[board.engine];
  const own = /** @type {any} */ (window)._userdata?.user_id;
  return viewer ? accountIn(document.querySelector(viewer)) : Math.max(Number(own) || 0, 0);
}

/**
 * List a page's posts. Where HTML is allowed, a member's post can imitate any that follow it.
 * @param {BoardSettings} board
 * @param {Document} page
 * @returns {ShownPost[]}
 */
function postsOn(board, page) {
  const engine = ENGINES[board.engine];
  /** @type {ShownPost[]} */
  const posts = [];
  let isSure = true;
  for (const node of page.querySelectorAll(engine.post)) {
    const id = Number(engine.postId.exec(node.id + " " + node.className)?.[1]);
    const last = posts[posts.length - 1];
    const name = node.querySelector(board.author || engine.author);
    if (!id) continue;
    if (last?.id === id && !name) {
      last.nodes.push(node);
      continue;
    }
    /** @type {ShownPost} */
    const post = {
      id,
      author: name?.textContent?.trim() || "",
      account: accountIn(name),
      nodes: [node],
      isSure,
    };
    posts.push(post);
    isSure &&=
      !engine.quoteForm || isTheBot(board, post.author) || board.narrators.includes(post.account);
  }
  return posts.length ? posts : postsByAnchors(page);
}

/**
 * In a theme of the board's own making, only the quote form can tell who wrote a post.
 * @param {Document} page
 * @returns {ShownPost[]}
 */
function postsByAnchors(page) {
  /** @type {Map<number, ShownPost>} */
  const posts = new Map();
  let id = 0;
  for (const node of page.querySelectorAll(
    '[id], a[name], a[href*="mode=quote"], a[href*="#fb."]',
  )) {
    const href = node.getAttribute("href") || "";
    const mark =
      node.id || node.getAttribute("name") || /[?&]p=(\d+)&mode=quote/.exec(href)?.[1] || "";
    if (href.includes("#fb.") && id)
      posts.set(id, {
        id,
        author: "",
        account: 0,
        nodes: [node.parentElement || node],
        isSure: false,
      });
    else if (!/[^0-9]/.test(mark.replace(/^p/, ""))) id = Number(mark.replace(/^p/, "")) || id;
  }
  return [...posts.values()];
}

/**
 * @param {BoardSettings} board
 * @param {string} name
 */
function isTheBot(board, name) {
  return name.toLowerCase() === board.bot.toLowerCase();
}

/**
 * @param {string} text
 * @returns {Carried[]}
 */
function recordsIn(text) {
  return [...text.matchAll(RECORD)].map(([, address, packed]) => {
    const bytes = Uint8Array.from(atob(packed.replace(/-/g, "+").replace(/_/g, "/")), (sign) =>
      sign.charCodeAt(0),
    );
    return {
      address: address.replace(/^\[url=/, ""),
      record: JSON.parse(new TextDecoder().decode(bytes)),
    };
  });
}

/** @param {ShownPost} post */
function linksIn(post) {
  const links = post.nodes.flatMap((node) => [...node.querySelectorAll('a[href*="#fb."]')]);
  return links.filter(
    (link) => !post.nodes.some((node) => node.contains(link.closest(NOT_ITS_OWN))),
  );
}

/**
 * @param {BoardSettings} board
 * @param {ShownPost} post
 */
function mayBeTheBots(board, post) {
  return (!post.author || isTheBot(board, post.author)) && linksIn(post).length > 0;
}

/**
 * Return a post's records if it is the bot's. Where the page could lie, the quote form is asked.
 * @param {BoardSettings} board
 * @param {ShownPost} post
 * @param {number} topic
 */
async function recordsOf(board, post, topic) {
  const { quoteForm } = ENGINES[board.engine];
  if (post.isSure && post.author)
    return recordsIn(
      linksIn(post)
        .map((link) => link.getAttribute("href"))
        .join(" "),
    );
  if (!quoteForm) return [];
  const address =
    board.root + quoteForm + post.id + (board.engine === "mybb" ? "&tid=" + topic : "");
  const form = await fetchPage(address).catch(() => null);
  const source = form?.querySelector("textarea[name=message]")?.textContent || "";
  const author = /^\s*\[quote=(["'])(.*?)\1[\] ]/.exec(source)?.[2] || "";
  return isTheBot(board, author) ? recordsIn(source) : [];
}

/**
 * Return the records of the bot's latest reply on this page.
 * @param {BoardSettings} board
 * @param {ShownPost[]} posts
 * @param {number} topic
 */
async function sceneIn(board, posts, topic) {
  const latest = posts.filter((post) => mayBeTheBots(board, post)).sort((a, b) => b.id - a.id);
  for (const post of latest.slice(0, MOST_CHECKED)) {
    const found = await recordsOf(board, post, topic);
    // A board may merge several replies into one post.
    const start = found.map(({ record }) => record.topic === topic).lastIndexOf(true);
    if (start >= 0) return found.slice(start);
  }
  return [];
}

/** @param {string} address */
function pageNumberIn(address) {
  return Number(PAGE.exec(address)?.slice(1).join("") || 0);
}

/**
 * List the other pages of a topic that this one links to, by their number or their offset.
 * @param {Document} page
 * @param {number} topic
 */
function pagesLinked(page, topic) {
  /** @type {Map<number, string>} */
  const pages = new Map();
  for (const link of page.querySelectorAll("a[href]:not([href*='#'])")) {
    const href = link.getAttribute("href") || "";
    if (pageNumberIn(href) && Number(TOPIC.exec(href)?.[1]) === topic)
      pages.set(pageNumberIn(href), new URL(href, page.URL).href);
  }
  return pages;
}

/**
 * Return the records of the bot's latest reply. This page may be a form, or not the topic's last.
 * @param {BoardSettings} board
 * @param {number} topic
 */
async function sceneOf(board, topic) {
  const here = pageNumberIn(location.href);
  const mayBeLast = [...pagesLinked(document, topic).keys()].every((number) => number <= here);
  const shown = mayBeLast ? await sceneIn(board, postsOn(board, document), topic) : [];
  if (shown.length) return shown;
  const first = await fetchPage(board.root + ENGINES[board.engine].topic.replace("%", "" + topic));
  const latest = [...pagesLinked(first, topic)].sort(([a], [b]) => b - a);
  for (const [, address] of latest.slice(0, LAST_PAGES_SEARCHED)) {
    const found = await sceneIn(board, postsOn(board, await fetchPage(address)), topic);
    if (found.length) return found;
  }
  return sceneIn(board, postsOn(board, first), topic);
}

/**
 * Return the records of the bot's posts in the sheets topic.
 * @param {BoardSettings} board
 * @param {string} address
 * @returns {Promise<Carried[]>}
 */
async function sheetsAt(board, address) {
  const topic = Number(TOPIC.exec(address)?.[1]);
  const pages = new Map([[0, address]]);
  /** @type {Map<number, Carried[]>} */
  const found = new Map();
  for (const each of pages.values()) {
    const page = await fetchPage(each);
    for (const post of postsOn(board, page).filter((shown) => mayBeTheBots(board, shown))) {
      if (!found.get(post.id)?.length) found.set(post.id, await recordsOf(board, post, topic));
    }
    for (const [number, later] of pagesLinked(page, topic)) {
      if (!pages.has(number) && pages.size < MOST_PAGES) pages.set(number, later);
    }
  }
  return [...found.values()].flat().filter(({ record }) => !record.topic);
}

/**
 * Return what each account has last put in brackets on this page.
 * @param {ShownPost[]} posts
 */
function requestsIn(posts) {
  const asked = new Map();
  for (const post of posts) {
    const brackets = post.nodes
      .map((node) => node.textContent)
      .join(" ")
      .match(/\[[^[\]\n]{3,80}\]/g);
    if (brackets) asked.set(post.account, brackets.slice(0, 3).join(" "));
  }
  return asked;
}
