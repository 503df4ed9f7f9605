/** Parses a JSON object. Invalid JSON yields an empty object. */
export function parseJsonObject(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}
