// The rows that several tabs share.

/**
 * @param {(string | number)[]} values
 * @returns {Choice[]}
 */
function choicesOf(values) {
  return [...new Set(values)].map((value) => ({ value: String(value) }));
}

/**
 * @param {Seat} seat
 * @param {string} key It is also the key of its label.
 * @param {Choice[]} choices
 * @param {Partial<Step>} [options]
 * @returns {Step}
 */
function stepOf(seat, key, choices, options) {
  return { key, label: seat.texts.labels[key], choices, ...options };
}

/**
 * @param {Seat} seat
 * @param {string} key
 * @param {number[]} usual
 * @param {Partial<Step>} [options]
 */
function numberStep(seat, key, usual, options) {
  return stepOf(seat, key, choicesOf(usual), { typed: "number", ...options });
}

/**
 * A row that picks one of the words of tags.
 * @param {Seat} seat
 * @param {(string | false)[]} keys
 */
function deedStep(seat, keys) {
  const offered = /** @type {string[]} */ (keys.filter(Boolean));
  const choices = offered.map((value) => ({ value, label: seat.texts.labels[value] }));
  return stepOf(seat, "deed", choices, { needed: true });
}

/**
 * @param {Seat} seat
 * @param {Someone[]} people
 * @returns {Choice[]}
 */
function namesOf(seat, people) {
  return people.map((each) => ({
    value: each.name,
    hint: each.isBatch ? seat.texts.labels.batch : "",
    partOf: each.batch,
  }));
}

/**
 * A player acts for their own characters alone.
 * @param {Seat} seat
 * @param {(someone: Someone) => unknown} [fits]
 * @param {Partial<Step>} [options]
 */
function whoStep(seat, fits = () => true, options = undefined) {
  const people = everyoneAt(seat.table).filter(
    (each) => !seat.player || each.owner === seat.player,
  );
  return stepOf(seat, "who", namesOf(seat, people.filter(fits)), {
    many: !seat.player,
    needed: true,
    ...options,
  });
}

/**
 * @param {Seat} seat
 * @param {Picks} picks
 */
function pickedPeople(seat, picks) {
  return everyoneAt(seat.table).filter((each) => picks.who?.includes(each.name));
}

/**
 * Tell whether these two are the same, or a batch and one of its members.
 * @param {Someone} one
 * @param {Someone} other
 */
function overlap(one, other) {
  return one.name === other.name || one.batch === other.name || other.batch === one.name;
}

/** @param {Someone} someone */
function hasASheet(someone) {
  return !someone.isLocal;
}

/**
 * Write a step's picks as a field, after its opening word if it has one.
 * @param {string[] | undefined} values
 * @param {string} [opening]
 */
function fieldOf(values, opening) {
  return values?.length ? [opening, values.join(", ")].filter(Boolean).join(" ") : undefined;
}

/**
 * The difficulty and the bonus, for a roll that takes them.
 * @param {Seat} seat
 * @param {string} takes
 */
function rulingSteps(seat, takes) {
  const bonuses = Array.from({ length: Math.min(seat.table.bonus, 10) }, (_, at) => "+" + (at + 1));
  return [
    stepOf(seat, "difficulty", choicesOf(takes.includes("d") ? seat.table.difficulties : [])),
    stepOf(seat, "bonus", choicesOf(takes.includes("b") ? bonuses : [])),
  ];
}

const AMOUNTS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20];
const SUMS = [50, 100, 200, 300, 500, 1000, 2000, 5000];
const MODIFIERS = choicesOf(["-4", "-2", "-1", "+1", "+2"]);
