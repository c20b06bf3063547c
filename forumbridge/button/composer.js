// Drawing the composer. Whatever comes from a page or a record is only ever set as text.

// A longer row shows its first choices, and a box that narrows them.
const MOST_CHOICES = 30;
// A row of this many choices shows only the one that is picked, until that is tapped again.
const FOLDED_FROM = 9;

/**
 * @template {"button" | "div" | "fieldset" | "footer" | "input" | "legend" | "link" | "output" | "p" | "small" | "style"} Name
 * @param {Name} name
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function element(name, properties, ...children) {
  const made = document.createElement(name);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * @param {Choice} choice
 * @param {boolean} isPicked
 * @param {() => void} onTap
 */
function chip(choice, isPicked, onTap) {
  const hint = choice.hint ? [" ", element("small", {}, choice.hint)] : [];
  const made = element(
    "button",
    { type: "button", onclick: onTap },
    choice.label ?? choice.value,
    ...hint,
  );
  made.setAttribute("aria-pressed", String(isPicked));
  return made;
}

/** @param {string} text */
function folded(text) {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/**
 * Drop the picks that the steps no longer offer, and pick a needed choice that is the only one.
 * @param {Seat} seat
 * @param {Action} action
 * @param {Picks} picks
 * @returns {{steps: Step[], picks: Picks, tag: string}} The tag is empty until it is whole.
 */
function settled(seat, action, picks) {
  const { steps, tag } = action(seat, picks);
  /** @type {Picks} */
  const kept = {};
  for (const { key, choices, needed, typed } of steps) {
    const picked = picks[key] || [];
    const offered = choices.filter((each) => !picked.includes(each.partOf ?? ""));
    const values = picked.filter((value) => typed || offered.some((each) => each.value === value));
    if (needed && !typed && choices.length === 1) kept[key] = [choices[0].value];
    else if (values.length) kept[key] = values;
  }
  const same = (/** @type {string} */ key) => String(kept[key]) === String(picks[key]);
  if (!Object.keys({ ...picks, ...kept }).every(same)) return settled(seat, action, kept);
  const [keyword, first, ...others] = tag;
  const head = first ? keyword + " " + first : keyword;
  const isWhole = steps.every((step) => !step.needed || kept[step.key]);
  return {
    steps,
    picks: kept,
    tag: isWhole ? "[" + [head, ...others].filter(Boolean).join(" | ") + "]" : "",
  };
}

/**
 * Draw one step. `onPick` gets its new values, and whether they were typed.
 * @param {Step} step
 * @param {string[]} picked
 * @param {Texts} texts
 * @param {(values: string[], isTyped?: boolean) => void} onPick
 */
function rowOf(step, picked, texts, onPick) {
  const chips = element("div", { className: "chips" });
  const row = element("fieldset", {}, element("legend", {}, step.label), chips);
  const isPicked = (/** @type {Choice} */ choice) => picked.includes(choice.value);
  const isFolded = !step.many && step.choices.length >= FOLDED_FROM && step.choices.some(isPicked);
  const toggled = (/** @type {Choice} */ choice) =>
    isPicked(choice)
      ? picked.filter((each) => each !== choice.value)
      : [...(step.many ? picked : []), choice.value];
  const show = (/** @type {string} */ sought) => {
    const fitting = isFolded
      ? []
      : step.choices.filter((each) => folded(each.label ?? each.value).includes(sought));
    const first = new Set(fitting.slice(0, MOST_CHOICES));
    const shown = step.choices.filter((each) => first.has(each) || isPicked(each));
    chips.replaceChildren(
      ...shown.map((each) => chip(each, isPicked(each), () => onPick(toggled(each)))),
    );
  };
  show("");
  if (step.choices.length > MOST_CHOICES && !isFolded && !step.typed) {
    const search = element("input", {
      type: "search",
      placeholder: texts.labels.search,
      ariaLabel: texts.labels.search,
    });
    search.oninput = () => show(folded(search.value));
    chips.before(search);
  }
  if (step.typed && !isFolded) {
    const isNumber = step.typed === "number";
    const box = element("input", {
      placeholder: texts.labels.other,
      ariaLabel: step.label,
      maxLength: isNumber ? 9 : 60,
    });
    box.inputMode = isNumber ? "numeric" : "text";
    box.value = step.choices.some(isPicked) ? "" : (picked[0] ?? "");
    box.oninput = () => {
      const typed = box.value.replace(isNumber ? /[^0-9]/g : /[[\]|;,:"«»“”]/g, "").trim();
      for (const each of chips.children) each.setAttribute("aria-pressed", "false");
      onPick(typed ? [typed] : [], true);
    };
    chips.append(box);
  }
  return row;
}

/**
 * @param {Seat} seat
 * @param {object} options
 * @param {(tag: string) => void} options.write
 * @param {(tag: string) => void} [options.onChange] It gets the tag being composed, or nothing.
 * @param {boolean} [options.onlyRolls] Then there is one tab, and no button to write its tag.
 * @param {string} [options.draftKey] Where the picks are kept through a reload.
 */
function composerOf(seat, { write, onChange, onlyRolls, draftKey }) {
  const { labels } = seat.texts;
  const actions = actionsFor(seat);
  /** @type {{tab: string, picks: Picks, showsRare?: boolean}} */
  let state = JSON.parse((draftKey && sessionStorage.getItem(draftKey)) || "null") || {
    tab: "roll",
    picks: {},
  };
  if (!actions.has(state.tab)) state = { tab: "roll", picks: {} };
  const tabs = element("div", { className: "chips tabs" });
  const rows = element("div", {});
  const preview = element("output", {});
  const button = element("button", { type: "button", className: "write" }, labels.write);
  const footer = element("footer", {}, preview, button);
  const root = element(
    "div",
    { className: "composer" },
    ...(onlyRolls ? [rows] : [tabs, rows, footer]),
  );
  // In the board's form, Enter would send the post.
  root.onkeydown = (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
  };

  function refresh() {
    const now = settled(seat, actions.get(state.tab) || rollAction, state.picks);
    state.picks = now.picks;
    if (draftKey) sessionStorage.setItem(draftKey, JSON.stringify(state));
    preview.value = now.tag;
    button.disabled = !now.tag;
    onChange?.(now.tag);
    return now.steps.filter((step) => step.choices.length || step.typed);
  }

  function draw() {
    const steps = refresh();
    const shown = steps.filter((step) => !step.rare || state.showsRare || state.picks[step.key]);
    tabs.replaceChildren(
      ...[...actions.keys()].map((tab) =>
        chip({ value: labels[tab] }, tab === state.tab, () => start(tab)),
      ),
    );
    rows.replaceChildren(
      ...shown.map((step) =>
        rowOf(step, state.picks[step.key] || [], seat.texts, (values, isTyped) => {
          state.picks[step.key] = values;
          // To draw the rows again would close the keyboard.
          (isTyped ? refresh : draw)();
        }),
      ),
    );
    if (shown.length < steps.length) {
      rows.append(chip({ value: labels.more }, false, () => ((state.showsRare = true), draw())));
    }
  }

  /** @param {string} tab */
  function start(tab) {
    state = { tab, picks: {} };
    draw();
  }

  button.onclick = () => {
    const tag = preview.value;
    write(tag);
    start(state.tab);
    preview.value = "✓ " + tag;
    root.scrollIntoView({ block: "nearest" });
  };
  draw();
  return root;
}

/**
 * Return the colour behind an element, which the composer's footer needs in order to hide its rows.
 * @param {Element | null} node
 */
function backgroundOf(node) {
  for (; node; node = node.parentElement) {
    const colour = getComputedStyle(node).backgroundColor;
    if (!/^rgba.*, 0(\.\d+)?\)|transparent/.test(colour)) return colour;
  }
  return "Canvas";
}
