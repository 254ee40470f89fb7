// Requests to the server. Objects are numbered within a gallery, so every address names the gallery:
// a tab left open while the objects change is then refused, and cannot label the wrong ones.

export const gallery = await (await fetch("gallery")).json();

export const CONFLICT = 409;
export const GALLERY_GONE = 410;

export const address = (what) => `gallery/${gallery.key}/${what}`;

/** An error has the response's `status`, if there was one. */
export async function ask(what, question) {
  const options = question && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(question),
  };
  const response = await fetch(address(what), options).catch(() => {
    throw new Error("The server does not answer. Is “lvqscope label” still running?");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}

export function picture(what) {
  return Object.assign(new Image(), { alt: "This picture cannot be read", src: address(what) });
}
