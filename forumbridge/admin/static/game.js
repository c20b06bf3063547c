// Comforts only: every page works without this script.

for (const button of document.querySelectorAll("[data-tick-all]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const boxes = [...button.form.querySelectorAll("[name=character_ids]")];
    const tick = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = tick;
  });
}

// The server works out the odds, so that the rules are written once.
for (const panel of document.querySelectorAll("[data-odds]")) {
  const form = panel.closest("form");
  const button = form.querySelector("[data-without-script]");
  let latest = 0;
  const refresh = async () => {
    const turn = ++latest;
    const query = new URLSearchParams(new FormData(form));
    query.delete("csrf_token");
    query.delete("once");
    const html = await fetch(`${panel.dataset.odds}?${query}`, { redirect: "error" })
      .then((response) => (response.ok ? response.text() : ""))
      .catch(() => "");
    if (turn !== latest) return;
    // With no answer, the odds of an earlier choice must not stay.
    panel.innerHTML = html;
    if (button) button.hidden = html !== "";
  };
  form.addEventListener("input", refresh);
  addEventListener("pageshow", refresh);
}
