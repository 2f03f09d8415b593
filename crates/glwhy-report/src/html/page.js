const filters = document.getElementById("filters");

function applyFilters() {
  const { rule, shown } = filters.elements;
  const cards = [...document.querySelectorAll("article")];
  for (const card of cards) {
    const isOtherRule = rule.value !== "" && rule.value !== card.dataset.rule;
    card.hidden = isOtherRule || !filters.elements[card.dataset.severity].checked;
  }
  shown.value = `${cards.filter((card) => !card.hidden).length} of ${cards.length} shown`;
}

if (filters) {
  filters.addEventListener("change", applyFilters);
  applyFilters();
}
