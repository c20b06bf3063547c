// What the composer knows of the game, from the records that the bot publishes.

/**
 * Merge records. Lists add up, and a record with a name belongs to that character.
 * @param {any[]} records
 * @returns {Table}
 */
function tableOf(records) {
  /** @type {Table} */
  const table = {
    sheets: [],
    narrators: [],
    rolls: [],
    weapons: [],
    unrolled: [],
    checks: [],
    difficulties: [],
    gauges: [],
    has: [],
    foes: [],
    wanted: [],
    cast: [],
    shop: [],
    npcs: [],
    bonus: 0,
    round: 0,
    money: "",
    hp: "",
  };
  const sheets = new Map();
  for (const record of records) {
    if (record.name && !sheets.has(record.name)) sheets.set(record.name, {});
    const into = record.name ? sheets.get(record.name) : table;
    for (const [key, value] of Object.entries(record)) {
      into[key] = Array.isArray(value) ? (into[key] || []).concat(value) : value;
    }
  }
  table.sheets = [...sheets.values()];
  return table;
}

/**
 * List whom a tag may name: the scene first, then the rest of the party.
 * @param {Table} table
 * @returns {Someone[]}
 */
function everyoneAt(table) {
  const sheets = new Map(table.sheets.map((each) => [each.name, each]));
  /** @type {Someone[]} */
  const listed = table.cast.map((name) => sheets.get(name) || { name });
  for (const [batch, endings] of table.npcs) {
    const members = endings.map(
      (ending) => sheets.get(batch + ending) || { name: batch + ending, isLocal: true },
    );
    listed.push(...members.map((each) => ({ ...each, batch })));
    if (batch && members.length > 1) listed.push({ ...members[0], name: batch, isBatch: true });
  }
  const names = new Set(listed.map((each) => each.name));
  return [...listed, ...table.sheets.filter((each) => !names.has(each.name) && !each.isLocal)];
}

/**
 * List what all of these characters can roll, weapons first.
 * @param {Table} table
 * @param {Someone[]} rollers
 * @returns {Rollable[]}
 */
function rollsOf(table, rollers) {
  const known = [...table.weapons, ...table.sheets.flatMap((each) => each.weapons || [])];
  const own = rollers.map((each) => {
    const isKnown = table.sheets.some((sheet) => sheet.name === each.name) || each.weapons;
    return [...(isKnown ? each.weapons || [] : known), ...(each.rolls || [])];
  });
  const shared = (own[0] || []).filter(([name]) =>
    own.every((list) => list.some((each) => each[0] === name)),
  );
  return [...new Map([...shared, ...table.rolls])];
}
