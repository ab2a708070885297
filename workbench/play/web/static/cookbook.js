// The cookbook: find a recipe by what you wish for, and start a file from it.

import { call, openDialog, Refusal } from "./api.js";
import { fill, html, labelled } from "./dom.js";

// `open(name)` opens the file that is made.
export async function openCookbook(open) {
  const recipes = await call("cookbook");
  const [list, page] = [html("div", { id: "recipes" }), html("div", { id: "recipe" })];
  const name = html("input", { required: true });
  let picked = null;

  function pick(recipe) {
    // A name that has been typed stays.
    if (["", picked?.name].includes(name.value)) name.value = recipe?.name ?? "";
    picked = recipe;
    const other = recipe && !recipe.fits && `This is for ${recipe.modules.join(" and ")}`;
    fill(
      page,
      other && html("p", {}, `${other}, so its file will not join the game on the table.`),
      recipe && html("pre", { tabindex: 0, "aria-label": "The recipe" }, recipe.text.trim()),
    );
  }

  const option = (recipe, n) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name: "recipe", checked: !n, onchange: () => pick(recipe) }),
      html(
        "div",
        {},
        recipe.wish,
        html("small", {}, `${recipe.title} · ${recipe.modules.join(", ")}`),
      ),
    );

  function narrow() {
    const wanted = search.value.toLowerCase().split(/\s+/);
    const found = recipes.filter(({ title, wish, words, modules }) =>
      wanted.every((word) => [title, wish, words, modules].join(" ").toLowerCase().includes(word)),
    );
    fill(list, found.length ? found.map(option) : html("p", {}, "No recipe has all those words."));
    pick(found[0]);
  }

  const search = html("input", {
    type: "search",
    placeholder: "discount, extra turn, once a game…",
    oninput: narrow,
    // Enter ends a search. It must not make a file.
    onkeydown(event) {
      if (!["Enter", "ArrowDown"].includes(event.key) || event.isComposing) return;
      event.preventDefault();
      list.querySelector(":checked")?.focus();
    },
  });
  narrow();
  const form = html(
    "div",
    { id: "cookbook" },
    labelled("What should it do?", search),
    labelled("Name", name),
    list,
    page,
  );
  openDialog("Cookbook", form, "Start a file from it", async () => {
    if (!picked) throw new Refusal("Pick a recipe first.");
    await open(await call("new_from_recipe", { title: picked.title, name: name.value }));
  });
}
