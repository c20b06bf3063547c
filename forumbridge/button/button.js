// The dice button. It asks the board for nothing until it is tapped.

/**
 * Read the party and the scene. Return a sentence if there is nothing to compose with.
 * @param {BoardSettings} board
 * @param {HTMLTextAreaElement} box
 * @returns {Promise<Seat | string>}
 */
async function seatAt(board, box) {
  const { texts } = board;
  const field = box.form?.querySelector('input[name="t"], input[name="topic_id"]');
  const where = [box.form?.getAttribute("action"), location.href].join(" ");
  const topic = Number(field?.getAttribute("value") || TOPIC.exec(where)?.[1] || 0);
  const posts = postsOn(board, document);
  const scene = topic ? await sceneOf(board, topic) : [];
  const address = scene[0]?.address || board.sheets;
  if (!address) return texts.labels.noSheets;
  let sheets = await sheetsAt(board, address);
  // A topic that the bot has given up leads to the one that it keeps now.
  if (sheets.length && !sheets.some(({ record }) => record.rolls))
    sheets = await sheetsAt(board, sheets[0].address);
  const table = tableOf([...sheets, ...scene].map(({ record }) => record));
  if (!table.narrators.length) return texts.labels.unreadable;
  const viewer = viewerOf(board);
  if (table.narrators.includes(viewer)) return { table, texts, asked: requestsIn(posts) };
  return viewer && table.sheets.some((each) => each.owner === viewer)
    ? { table, texts, player: viewer }
    : texts.labels.noCharacter;
}

/** @param {BoardSettings} board */
function addButton(board) {
  const box = document.querySelector("textarea[name=message]");
  const isPrivate = /privmsg|private\.php|ucp\.php/.test(location.pathname);
  if (
    !(box instanceof HTMLTextAreaElement) ||
    isPrivate ||
    document.getElementById("forumbridge-dice")
  )
    return;
  const host = element("div", { id: "forumbridge-dice" });
  const panel = element("div", { hidden: true });
  const button = element(
    "button",
    { type: "button", className: "open", ariaExpanded: "false" },
    "⚄ " + board.texts.labels.open,
  );
  host.attachShadow({ mode: "open" }).append(element("style", {}, board.style), button, panel);
  button.onclick = async () => {
    panel.hidden = !panel.hidden;
    button.ariaExpanded = String(!panel.hidden);
    if (panel.hidden) return;
    host.style.setProperty("--behind", backgroundOf(host));
    panel.replaceChildren(element("p", { role: "status" }, board.texts.labels.loading));
    try {
      const seat = await seatAt(board, box);
      const write = (/** @type {string} */ tag) => writeInto(box, tag);
      panel.replaceChildren(
        typeof seat === "string"
          ? element("p", { role: "alert" }, seat)
          : composerOf(seat, { write }),
      );
    } catch {
      panel.replaceChildren(element("p", { role: "alert" }, board.texts.labels.unreadable));
    }
  };
  box.parentElement?.append(host);
}

/** @param {BoardSettings} board */
function startButton(board) {
  if (document.readyState === "loading")
    document.addEventListener("DOMContentLoaded", () => addButton(board));
  else addButton(board);
}
