// Writing into the board's own editor.

/**
 * Write a tag where the cursor is. SCEditor may start after this script, so it is sought each time.
 * @param {HTMLTextAreaElement} box
 * @param {string} tag
 */
function writeInto(box, tag) {
  const page = /** @type {any} */ (window);
  const editor = page.MyBBEditor || page.jQuery?.(box).data("sceditor");
  if (editor?.insertText) {
    const before = editor.val();
    editor.insertText(tag + "\n");
    // It inserts nothing inside a code block, nor in the visual mode of 1.5 under jQuery 1.7.
    if (editor.val() === before) editor.val(before + "\n" + tag);
    editor.updateOriginal();
    // A phone's keyboard would cover the composer.
    editor.blur();
  } else {
    box.setRangeText(tag + "\n", box.selectionEnd, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
