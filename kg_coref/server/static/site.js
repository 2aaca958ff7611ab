// Every page works without this file. It adds results as one types, chain highlighting, and the query editor's table.
const element = (tag, text = "") => Object.assign(document.createElement(tag), { textContent: text });

function searchAsOneTypes(form) {
  let timer, request;
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      request?.abort();
      request = new AbortController();
      const url = "/?" + new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
      try {
        const response = await fetch(url, { signal: request.signal });
        const results = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#results");
        if (!results) return;
        document.querySelector("#results").replaceChildren(...results.childNodes);
        history.replaceState(null, "", url);
      } catch (error) {
        if (error.name !== "AbortError") throw error;
      }
    }, 120);
  });
}

function lightChains(tip) {
  const show = (event) => {
    const mention = event.target.closest?.(".mention");
    for (const other of document.querySelectorAll(".mention")) {
      other.classList.toggle("lit", other.dataset.chain === mention?.dataset.chain);
    }
    tip.hidden = !mention?.dataset.tip;
    if (tip.hidden) return;
    tip.textContent = mention.dataset.tip;
    tip.style.left = "0";
    const box = mention.getBoundingClientRect();
    tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 8)) + scrollX}px`;
    tip.style.top = `${box.bottom + scrollY + 6}px`;
  };
  for (const type of ["mouseover", "focusin"]) document.addEventListener(type, show);
  document.addEventListener("keydown", (event) => { if (event.key === "Escape") tip.hidden = true; });
}

function answerTable({ head, results }, shown) {
  const table = element("table");
  table.createTHead().insertRow().append(...head.vars.map((name) => element("th", name)));
  const body = table.createTBody();
  for (const row of results.bindings.slice(0, shown)) {
    body.insertRow().append(...head.vars.map((name) => {
      const { type, value = "" } = row[name] ?? {};
      const local = type === "uri" && value.match(/\/(entity|document)\/[^/]+$/);
      if (!local || value.includes("wikidata.org")) return element("td", value);
      const cell = element("td");
      cell.append(Object.assign(element("a", local[0].slice(1)), { href: local[0] }));
      return cell;
    }));
  }
  return table;
}

function runQueries(form) {
  const [status, answer, saved] = ["#status", "#answer", "#saved"].map((id) => document.querySelector(id));
  const shown = 1000;
  saved.addEventListener("change", (event) => { if (event.target.name !== "saved") saved.requestSubmit(); });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    status.textContent = "Running…";
    answer.replaceChildren();
    try {
      const headers = { Accept: "application/sparql-results+json, text/turtle" };
      const response = await fetch("/sparql", { method: "POST", headers, body: new URLSearchParams(new FormData(form)) });
      const text = await response.text();
      const json = response.ok && response.headers.get("Content-Type").includes("json") && JSON.parse(text);
      const count = json.results?.bindings.length;
      answer.append(json.results ? answerTable(json, shown) : element("pre", json ? String(json.boolean) : text));
      status.textContent = !response.ok ? `Error ${response.status}` : count === undefined ? "Done" :
        `${count} row${count === 1 ? "" : "s"}${count > shown ? `; the first ${shown} are shown` : ""}`;
    } catch {
      status.textContent = "The server did not answer.";
    }
  });
}

for (const [id, enhance] of [["#search", searchAsOneTypes], ["#tip", lightChains], ["#editor", runQueries]]) {
  const found = document.querySelector(id);
  if (found) enhance(found);
}
