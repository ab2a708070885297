// The editor's button that runs the open file's scenarios, and those that use it.

import { call } from "./api.js";
import { byId, html } from "./dom.js";
import { diagnostic } from "./news.js";
import { withTool } from "./tools.js";

async function runScenarios(name, { goTo }) {
  const results = await call("scenarios", { name });
  const failed = results.filter(({ failures }) => failures.length).length;
  const verdict = results.length
    ? `${results.length - failed} passed, ${failed} failed`
    : "No scenario is in this file, or uses it.";
  return [
    html("h2", {}, verdict),
    results.map(({ name: title, file, failures }) => [
      html(
        "p",
        { class: failures.length ? "problem" : "fine" },
        failures.length ? "✕ " : "✓ ",
        title,
        file !== name && file !== title && html("small", {}, ` in ${file}`),
      ),
      failures.map((found) => diagnostic(found, () => goTo(found))),
    ]),
  ];
}

byId("run-scenarios").addEventListener("click", withTool(runScenarios));
