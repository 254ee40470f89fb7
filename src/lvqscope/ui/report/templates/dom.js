// What the other scripts share. Text from the data only ever goes in as text nodes.

// The name is a tag, with any classes after dots: "div.controls".
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children);
  return node;
}

const copy = (node) => node.cloneNode(true);
const naturally = new Intl.Collator("en", { numeric: true }).compare;

// Searches and choices live in the page's entry in the history, so that Back and Reload keep them.
const choices = { ...history.state?.choices };
const saveChoices = () => history.replaceState({ ...history.state, choices }, "");
addEventListener("hashchange", saveChoices);

function remember(control, key) {
  control.autocomplete = "off"; // a browser restores a value without saying so
  control.value = choices[key] ?? control.value;
  control.addEventListener("input", () => {
    choices[key] = control.value;
    saveChoices();
  });
}
