/** Languages by name, from the browser's own tables. */

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
// Beside all that have a two-letter code.
const LONGER_TAGS = "ceb en-GB en-US es-419 fil fr-CA gsw haw hmn pt-BR pt-PT sr-Latn yue zh-Hans zh-Hant".split(" ");

const namer = (locale, languageDisplay = "dialect") =>
  new Intl.DisplayNames([locale, "en"], { type: "language", fallback: "none", languageDisplay });
const [standard, dialect] = [namer("en", "standard"), namer("en")];
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").trim().toLowerCase();

let known;

/** Each as its `tag`, its English `name` and its `ownName`. */
export function languages() {
  const codes = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  return (known ??= Intl.getCanonicalLocales([...codes, ...LONGER_TAGS])
    .filter((tag) => standard.of(tag))
    .map((tag) => ({ tag, name: standard.of(tag), ownName: namer(tag).of(tag) ?? standard.of(tag) }))
    .sort((one, other) => one.name.localeCompare(other.name)));
}

/** The language of a tag or a name: de, German, Deutsch, Portuguese (Brazil), Brazilian Portuguese. */
export function findLanguage(text) {
  const wanted = folded(text.replaceAll("_", "-"));
  const spellings = ({ tag, name, ownName }) => [tag, name, ownName, dialect.of(tag)].map(folded);
  return languages().find((language) => spellings(language).includes(wanted));
}
