// Requests to the server. Objects are numbered within a pool, so every address names the pool:
// a tab left open while the objects change is then refused, and cannot label the wrong ones.

export const pool = await (await fetch("pool")).json();

export async function ask(what, question) {
  const options = question && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(question),
  };
  const response = await fetch(`pool/${pool.key}/${what}`, options).catch(() => {
    throw new Error("The server does not answer. Is “lvqscope label” still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function picture(kind, row) {
  const image = new Image();
  image.alt = "This picture cannot be read";
  image.src = `pool/${pool.key}/${kind}/${row}.jpg`;
  return image;
}
