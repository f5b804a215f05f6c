// A click on a heading sorts its table. Cells without a number go last in either direction.
document.addEventListener("click", (event) => {
  const heading = event.target.closest("thead th");
  if (!heading) return;
  const body = heading.closest("table").tBodies[0];
  const cells = [...body.rows].map((row) => row.cells[heading.cellIndex]);
  const numeric = cells.some((cell) => "value" in cell.dataset);
  const before = heading.getAttribute("aria-sort");
  const sign = (before ? before === "ascending" : numeric) ? -1 : 1;
  const lacking = (cell) => !("value" in cell.dataset);
  cells.sort((a, b) =>
    numeric
      ? lacking(a) - lacking(b) || sign * (a.dataset.value - b.dataset.value) || 0
      : sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true }),
  );
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  body.append(...cells.map((cell) => cell.parentElement));
});

window.addEventListener("beforeprint", () => {
  for (const block of document.querySelectorAll("section > details")) block.open = true;
});
