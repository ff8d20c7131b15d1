// The page's own words. The server takes their translations from the gettext catalogue.

let translations = new Map();

export function speak(locale, words) {
  translations = new Map(Object.entries(words));
  document.documentElement.lang = locale.replace(/_/g, "-");
}

export function writeNumber(number) {
  return number.toLocaleString(document.documentElement.lang, { maximumSignificantDigits: 6 });
}

// The slots are printf's, so that the window's translations serve here too.
export function _(text, ...values) {
  let next = 0;

  return (translations.get(text) || text).replace(/%(?:(\d)\$)?[sug]/g, (slot, place) => {
    const value = values[place ? place - 1 : next++];

    return typeof value === "number" ? writeNumber(value) : value;
  });
}
