// The composer's tabs. Each says what can be picked, and the tag that comes of it.

/** @type {Action} */
function rollAction(seat, picks) {
  const { table, player } = seat;
  const { words, labels } = seat.texts;
  const rollers = pickedPeople(seat, picks);
  const rolls = rollsOf(table, rollers);
  const takes = new Map(rolls).get(picks.what?.[0] ?? "") ?? "";
  const isSecret = Boolean(picks.secret?.length);
  const others = everyoneAt(table).filter(
    (each) => !rollers.some((roller) => overlap(each, roller)),
  );
  const steps = [
    whoStep(seat),
    stepOf(seat, "what", choicesOf(rolls.map(([name]) => name)), { needed: true }),
  ];
  if (picks.what?.length && !isSecret) {
    steps.push(stepOf(seat, "target", namesOf(seat, others), { many: !player }));
  }
  const hasTarget = Boolean(picks.target?.length) && !isSecret;
  if (!player && picks.what?.length) {
    if (hasTarget && takes.includes("w")) {
      steps.push(numberStep(seat, "damage", AMOUNTS, { rare: takes.includes("a") }));
    }
    if (takes.includes("t"))
      steps.push(numberStep(seat, "threshold", [5, 10, 15, 20], { needed: true }));
    steps.push(...rulingSteps(seat, takes));
    const defences = table.rolls.filter(
      ([, own]) =>
        own.includes("o") === takes.includes("o") && (takes.includes("t") || !own.includes("t")),
    );
    steps.push(
      stepOf(seat, "against", choicesOf(hasTarget ? defences.map(([name]) => name) : []), {
        rare: true,
      }),
      stepOf(seat, "modifier", takes.includes("m") ? MODIFIERS : [], { rare: true }),
      stepOf(
        seat,
        "secret",
        picks.target?.length ? [] : [{ value: words.secret, label: labels.yes }],
        { rare: true },
      ),
    );
  }
  const tag = [
    words.roll,
    fieldOf(picks.who),
    fieldOf(picks.what),
    fieldOf(picks.threshold, words.threshold),
    fieldOf(picks.difficulty),
    fieldOf(picks.bonus),
    fieldOf(picks.modifier, "mod"),
    fieldOf(picks.target, words.on),
    fieldOf(picks.against, words.against),
    fieldOf(picks.damage, words.damage),
    fieldOf(picks.secret),
  ];
  return { steps, tag };
}

/** @type {Action} */
function damageAction(seat, picks) {
  const steps = [whoStep(seat), numberStep(seat, "damage", AMOUNTS, { needed: true })];
  return { steps, tag: [seat.texts.words.damage, fieldOf(picks.who), fieldOf(picks.damage)] };
}

/** @type {Action} */
function careAction(seat, picks) {
  const { words, labels } = seat.texts;
  const [carer, ...others] = pickedPeople(seat, picks);
  const cures = choicesOf(others.length ? [] : carer?.cures || []);
  const steps = [whoStep(seat), stepOf(seat, "cure", cures, { needed: Boolean(seat.player) })];
  if (picks.cure?.length) {
    const patients = everyoneAt(seat.table).filter(
      (each) => each.name !== carer?.name && !each.isBatch,
    );
    steps.push(stepOf(seat, "patient", namesOf(seat, patients)));
    return {
      steps,
      tag: [words.use, fieldOf(picks.who), fieldOf(picks.cure), fieldOf(picks.patient, words.on)],
    };
  }
  const amounts = [...choicesOf(AMOUNTS), { value: words.all, label: labels.all }];
  if (!seat.player) steps.push(stepOf(seat, "amount", amounts, { needed: true, typed: "number" }));
  return { steps, tag: [words.heal, fieldOf(picks.who), fieldOf(picks.amount)] };
}

/** @type {Action} */
function stateAction(seat, picks) {
  const { words, labels } = seat.texts;
  const rounds = [1, 2, 3].map((count) => ({
    value: count + " " + (count > 1 ? words.rounds : words.round),
  }));
  const steps = [
    whoStep(seat),
    stepOf(seat, "state", choicesOf(words.states.split(", ")), { needed: true, typed: "name" }),
    stepOf(seat, "duration", [...rounds, { value: words.end, label: labels.endIt }]),
  ];
  const takesMod = seat.table.rolls.some(([, takes]) => takes.includes("m"));
  if (takesMod && picks.duration?.[0] !== words.end)
    steps.push(stepOf(seat, "modifier", MODIFIERS));
  const name = picks.state?.length ? '"' + picks.state[0] + '"' : undefined;
  return {
    steps,
    tag: [
      words.status,
      fieldOf(picks.who),
      name,
      fieldOf(picks.duration),
      fieldOf(picks.modifier, "mod"),
    ],
  };
}

/** @type {Action} */
function foesAction(seat, picks) {
  const { table, texts } = seat;
  const names = choicesOf([...table.foes, ...texts.words.foes.split(", ")]);
  const steps = [
    stepOf(seat, "foe", names, { needed: true, typed: "name" }),
    numberStep(seat, "count", [2, 3, 4, 5, 6]),
  ];
  const needsFigures = !table.foes.includes(picks.foe?.[0] ?? "");
  if (table.hp)
    steps.push(
      stepOf(seat, "hp", choicesOf([10, 15, 20, 30, 50]), {
        label: table.hp,
        needed: needsFigures,
        typed: "number",
      }),
    );
  const skills = table.rolls.map(([name]) => name).filter((name) => !table.checks.includes(name));
  steps.push(stepOf(seat, "skills", choicesOf(skills), { many: true }));
  if (picks.skills?.length)
    steps.push(numberStep(seat, "rank", [2, 4, 6, 8, 10, 12], { needed: true }));
  const who = picks.foe?.[0] + (picks.count?.length ? " x" + picks.count[0] : "");
  const ranks = (picks.skills || []).map((name) => name + " " + picks.rank?.[0]);
  return { steps, tag: [texts.words.npc, who, fieldOf(picks.hp, table.hp), ...ranks] };
}

/** @type {Action} */
function fightAction(seat, picks) {
  const deed = picks.deed?.[0];
  const steps = [deedStep(seat, ["initiative", "nextRound", "endFight", "recap"])];
  if (deed === "initiative") steps.push(whoStep(seat));
  return { steps, tag: [seat.texts.words[deed ?? ""], fieldOf(picks.who)] };
}

/**
 * @param {Seat} seat
 * @param {Picks} picks
 */
function gainsOf(seat, picks) {
  const { has, money } = seat.table;
  const steps = [
    ...(has.includes("xp") ? [numberStep(seat, "xp", SUMS.slice(0, 6))] : []),
    ...(money ? [numberStep(seat, "money", SUMS, { label: money })] : []),
  ];
  return {
    steps,
    fields: [
      picks.xp?.[0] && picks.xp[0] + " xp",
      picks.money?.[0] && picks.money[0] + " " + money,
    ],
  };
}

/** @type {Action} */
function awardAction(seat, picks) {
  const { steps, fields } = gainsOf(seat, picks);
  steps[0].needed = !fields.some(Boolean);
  return {
    steps: [whoStep(seat, hasASheet), ...steps],
    tag: [seat.texts.words.reward, fieldOf(picks.who), ...fields],
  };
}

/** @type {Action} */
function buyAction(seat, picks) {
  const wares = seat.table.shop.map(([value, price]) => ({ value, hint: String(price) }));
  const steps = [
    whoStep(seat, hasASheet, { many: false }),
    stepOf(seat, "item", wares, { needed: true }),
    numberStep(seat, "count", [2, 3, 5]),
  ];
  return {
    steps,
    tag: [
      seat.texts.words.buy,
      fieldOf(picks.who),
      '"' + picks.item?.[0] + '"',
      picks.count?.[0] && "x" + picks.count[0],
    ],
  };
}

/** @type {Action} */
function requestsAction(seat, picks) {
  const owned = seat.table.sheets.filter((each) => each.owner);
  const choices = owned.map((each) => ({
    value: each.name,
    hint: seat.asked?.get(each.owner || 0) || "",
  }));
  choices.sort((a, b) => Number(!a.hint) - Number(!b.hint));
  const steps = [
    stepOf(seat, "who", choices, { needed: true }),
    deedStep(seat, ["accept", "decline"]),
  ];
  if (picks.deed?.[0] === "accept")
    steps.push(...rulingSteps(seat, seat.table.rolls.map(([, takes]) => takes).join("")));
  return {
    steps,
    tag: [
      seat.texts.words[picks.deed?.[0] ?? ""],
      fieldOf(picks.who),
      fieldOf(picks.difficulty),
      fieldOf(picks.bonus),
    ],
  };
}

/** @type {Action} */
function undoAction(seat, picks) {
  const { table, texts } = seat;
  const kinds = [
    "roll",
    "reward",
    table.has.includes("xp") && "xp",
    table.shop.length > 0 && "buy",
    table.hp !== "" && "damage",
    table.hp !== "" && "heal",
    table.has.includes("fights") && "nextRound",
  ];
  const deed = picks.deed?.[0] ?? "";
  const steps = [deedStep(seat, kinds)];
  if (deed !== "nextRound")
    steps.push(whoStep(seat, (each) => !each.isBatch, { many: false, needed: false }));
  return { steps, tag: [texts.words.undo + " " + texts.words[deed], fieldOf(picks.who)] };
}

/** @type {Action} */
function storyAction(seat, picks) {
  const { table, texts } = seat;
  const hasGauges = table.hp !== "" || table.gauges.length > 0;
  const deed = picks.deed?.[0] ?? "";
  const steps = [
    deedStep(seat, [
      "endScene",
      hasGauges && "sideStory",
      hasGauges && "mainStory",
      table.money !== "" && "wanted",
      table.wanted.length > 0 && "capture",
      table.shop.length > 0 && "shop",
    ]),
  ];
  if (deed === "endScene") {
    const gains = gainsOf(seat, picks);
    return {
      steps: [...steps, ...gains.steps],
      tag: [texts.words.endScene, ...(gains.fields.some(Boolean) ? ["", ...gains.fields] : [])],
    };
  }
  if (deed === "wanted") {
    steps.push(
      whoStep(seat, (each) => !each.isBatch, { many: false }),
      numberStep(seat, "amount", SUMS, { needed: true }),
    );
  } else if (deed === "capture") {
    const hunters = everyoneAt(table).filter(
      (each) => hasASheet(each) && each.name !== picks.who?.[0],
    );
    steps.push(
      stepOf(seat, "who", choicesOf(table.wanted), { needed: true }),
      stepOf(seat, "hunters", namesOf(seat, hunters), { needed: true, many: true }),
    );
  }
  return {
    steps,
    tag: [
      texts.words[deed],
      fieldOf(picks.who),
      fieldOf(picks.amount),
      fieldOf(picks.hunters, texts.words.by),
    ],
  };
}

/** @type {Action} */
function gaugeAction(seat, picks) {
  const gauges = [...seat.table.gauges, ...(pickedPeople(seat, picks)[0]?.gauges || [])];
  const steps = [
    whoStep(seat, () => true, { many: false }),
    stepOf(seat, "gauge", choicesOf(gauges), { needed: true }),
    stepOf(seat, "amount", choicesOf(["-5", "-3", "-2", "-1", "+1", "+2", "+3", "+5", "+10"]), {
      needed: true,
    }),
  ];
  return {
    steps,
    tag: [picks.gauge?.[0].toLowerCase(), fieldOf(picks.who), fieldOf(picks.amount)],
  };
}

/** @type {Action} */
function trainAction(seat, picks) {
  const { table, texts } = seat;
  const own = (pickedPeople(seat, picks)[0]?.rolls || []).map(([name]) => name);
  const names = [...own, ...table.rolls.map(([name]) => name), ...table.unrolled];
  const steps = [
    whoStep(seat, hasASheet, { many: false }),
    stepOf(seat, "what", choicesOf(names.filter((name) => !table.checks.includes(name))), {
      needed: true,
    }),
  ];
  return { steps, tag: [texts.words.train, fieldOf(picks.who), fieldOf(picks.what), "+1"] };
}

/** @type {Action} */
function sheetAction(seat, picks) {
  const isPublic = (/** @type {Someone} */ each) =>
    seat.table.sheets.includes(each) && hasASheet(each);
  return { steps: [whoStep(seat, isPublic)], tag: [seat.texts.words.sheet, fieldOf(picks.who)] };
}

/**
 * Return the tabs of this game for whoever is composing, by the key of their label.
 * @param {Seat} seat
 * @returns {Map<string, Action>}
 */
function actionsFor(seat) {
  const { table, player } = seat;
  const mine = table.sheets.filter((each) => !player || each.owner === player);
  const hasLevels = table.has.includes("xp");
  /** @type {[string, Action, unknown][]} */
  const actions = [
    ["roll", rollAction, true],
    ["damage", damageAction, !player && table.hp],
    ["heal", careAction, table.hp && (!player || mine.some((each) => each.cures))],
    ["fight", fightAction, !player && table.has.includes("fights")],
    ["npc", foesAction, !player],
    ["status", stateAction, !player && table.has.includes("fights")],
    ["requests", requestsAction, !player && mine.some((each) => each.owner)],
    ["reward", awardAction, !player && (hasLevels || table.money)],
    ["buy", buyAction, table.shop.length],
    ["gauge", gaugeAction, !player && (table.gauges.length || mine.some((each) => each.gauges))],
    ["train", trainAction, hasLevels],
    ["sheet", sheetAction, true],
    ["story", storyAction, !player],
    ["undo", undoAction, !player],
  ];
  return new Map(actions.filter((each) => each[2]).map(([key, action]) => [key, action]));
}
