// Asking the program that serves this page.

export class Refusal extends Error {}

const STOPPED =
  "dreamcoder review has stopped, so nothing more can be saved here. What was saved is safe. " +
  "Start it again, and open its new address.";

export async function ask(name, question = {}) {
  const request = { method: "POST", body: JSON.stringify(question) };
  const response = await fetch(`api/${name}`, request).catch(() => null);
  if (!response || response.status === 403) throw new Error(STOPPED);
  if (response.status >= 500) throw new Refusal("That failed. The terminal says why.");
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.problem);
  return answer;
}
