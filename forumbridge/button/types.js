// The shapes that the other files share. They are plain scripts, which script.py joins into one.

/**
 * A skill, a check or a weapon, and one letter for each thing that its roll takes: a difficulty
 * (d), a bonus (b), a modifier (m), a threshold (t), damage (w), an opposing roll (o). A weapon
 * that deals its own damage has an a.
 * @typedef {[name: string, takes: string]} Rollable
 */

/**
 * @typedef {object} Someone
 * @property {string} name
 * @property {number} [owner] The player's account.
 * @property {boolean} [isLocal] An NPC of the topic, which has no XP or money.
 * @property {boolean} [isBatch]
 * @property {string} [batch] The batch that it is a member of.
 * @property {Rollable[]} [weapons] Left out for an NPC, whose weapons players do not know.
 * @property {Rollable[]} [rolls]
 * @property {string[]} [cures]
 * @property {string[]} [gauges]
 */

/**
 * All the records of game/composer.py, merged.
 * @typedef {object} Table
 * @property {Someone[]} sheets
 * @property {number[]} narrators
 * @property {Rollable[]} rolls
 * @property {Rollable[]} weapons
 * @property {string[]} unrolled
 * @property {string[]} checks
 * @property {string[]} difficulties
 * @property {string[]} gauges
 * @property {string[]} has
 * @property {string[]} foes
 * @property {string[]} wanted
 * @property {string[]} cast
 * @property {[name: string, price: number][]} shop
 * @property {[batch: string, endings: string[]][]} npcs
 * @property {number} bonus
 * @property {number} round
 * @property {string} money
 * @property {string} hp
 */

/**
 * Who is composing. A narrator has no `player`. `asked` gives what each account has asked for.
 * @typedef {{table: Table, texts: Texts, player?: number, asked?: Map<number, string>}} Seat
 */

/**
 * `labels` are in the reader's language, and the `words` of tags in the board's.
 * @typedef {{labels: Record<string, string>, words: Record<string, string>}} Texts
 */

/**
 * It gives way when the choice that it is `partOf` is picked.
 * @typedef {{value: string, label?: string, hint?: string, partOf?: string}} Choice
 */

/**
 * One row of the composer. With `typed`, it also has a box for a number or a name.
 * @typedef {object} Step
 * @property {string} key
 * @property {string} label
 * @property {Choice[]} choices
 * @property {boolean} [many]
 * @property {boolean} [needed]
 * @property {boolean} [rare] It stays folded away until it is asked for.
 * @property {"number" | "name"} [typed]
 */

/** @typedef {Record<string, string[] | undefined>} Picks */

/**
 * One tab: its steps for what is picked so far, and the keyword and the fields of its tag.
 * @typedef {(seat: Seat, picks: Picks) => {steps: Step[], tag: (string | false | undefined)[]}} Action
 */

/**
 * @typedef {object} BoardSettings
 * @property {"forumactif" | "phpbb" | "mybb"} engine
 * @property {string} bot
 * @property {number[]} narrators
 * @property {string} sheets The address of the sheets topic when the script was made.
 * @property {string} root The board's path on its site.
 * @property {string} author A selector, for a theme that the bot has learnt.
 * @property {string} style
 * @property {Texts} texts
 */
