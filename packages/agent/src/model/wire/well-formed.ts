/** A copy of JSON data with no half of a surrogate pair, for which providers refuse the whole request. */
export function wellFormed<Data>(data: Data): Data {
  const text = JSON.stringify(data, (_, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value));
  return JSON.parse(text) as Data;
}
