let token = "";

export function useToken(typed) {
  token = typed.trim();
}

/** A POST if there is a body. A refusal becomes an error with the server's sentence. */
export async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const request = { headers, method: body ? "POST" : "GET", body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(path, request);
    answer = await response.json();
  } catch {
    throw new Error("The server did not answer. Check that it is running, and choose Diagnose.");
  }
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error), { status: response.status });
}
