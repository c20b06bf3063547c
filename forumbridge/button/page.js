// The composer on the admin page, where the server says what the tags would do.

function startOnThePage() {
  const host = /** @type {HTMLElement} */ (document.querySelector("[data-composer]"));
  const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("tags"));
  const panel = /** @type {HTMLElement} */ (document.getElementById("odds"));
  const { records, texts, odds, style, onlyRolls } = JSON.parse(host.dataset.composer || "");
  const key = "draft " + location.pathname + location.search;
  let latest = 0;
  let composed = "";

  async function showOdds() {
    const turn = ++latest;
    const tags = composed || box.value;
    const html = tags.trim()
      ? await fetch(odds + "&" + new URLSearchParams({ tags }), { redirect: "error" })
          .then((response) => (response.ok ? response.text() : ""))
          .catch(() => "")
      : "";
    // The server has escaped it. With no answer, the odds of an earlier choice must not stay.
    if (turn === latest) panel.innerHTML = html;
  }

  /** @param {string} text */
  function fill(text) {
    box.value = text;
    sessionStorage.setItem(key, text);
  }

  box.value ||= sessionStorage.getItem(key) || "";
  box.oninput = () => {
    fill(box.value);
    composed = "";
    showOdds();
  };
  document.querySelector("[data-clear]")?.addEventListener("click", () => (fill(""), showOdds()));
  // A roll that is made must not be offered again.
  box.form?.addEventListener("submit", () =>
    [key, key + " picks"].forEach((each) => sessionStorage.removeItem(each)),
  );
  const composer = composerOf(
    { table: tableOf(records), texts },
    {
      write: (tag) => fill((box.value.trimEnd() + "\n" + tag).trimStart()),
      onChange: (tag) => {
        if (onlyRolls && (tag || composed)) fill(tag);
        composed = tag;
        showOdds();
      },
      onlyRolls,
      draftKey: key + " picks",
    },
  );
  host.style.setProperty("--behind", backgroundOf(host));
  host
    .attachShadow({ mode: "open" })
    .append(element("link", { rel: "stylesheet", href: style }), composer);
}
