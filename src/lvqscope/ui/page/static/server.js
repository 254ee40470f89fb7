// Requests to the server. Objects are numbered within a gallery, so every address names the gallery:
// a tab left open while the objects change is then refused, and cannot label the wrong ones.

export const gallery = await (await fetch("gallery")).json();

export async function ask(what, question) {
  const options = question && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(question),
  };
  const response = await fetch(`gallery/${gallery.key}/${what}`, options).catch(() => {
    throw new Error("The server does not answer. Is “lvqscope label” still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function picture(kind, row) {
  const image = new Image();
  image.alt = "This picture cannot be read";
  image.src = `gallery/${gallery.key}/${kind}/${row}.jpg`;
  return image;
}
