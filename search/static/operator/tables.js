// Gives each cell its column's name, which a narrow screen shows in place of the table's head.

function labelCells() {
  // The home page's tables and an import's changes fit as they are.
  for (const table of document.querySelectorAll("body:not(.dashboard) #content table:not(.changes)")) {
    table.classList.add("cards");
    const headings = table.tHead?.rows[0].cells ?? [];
    for (const row of table.querySelectorAll("tbody > tr")) {
      let isFirst = true;
      for (const cell of row.cells) {
        const isEmpty = !cell.textContent.trim() && !cell.querySelector("img, input");
        const name = headings[cell.cellIndex]?.textContent.trim().split("\n").pop().trim();
        cell.classList.toggle("is-empty", isEmpty);
        if (isEmpty || cell.classList.contains("action-checkbox")) continue;
        // The first cell is the card's title.
        if (name && !isFirst) cell.dataset.column = name;
        isFirst = false;
      }
    }
  }
}

labelCells();
// The table of jobs is redrawn while one runs.
new MutationObserver(labelCells).observe(document.body, { childList: true, subtree: true });
