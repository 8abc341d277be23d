/** JSON in the browser's storage, which throws in a sandboxed frame, and where it is blocked or full. Then nothing is kept. */

const guarded = (area) => ({
  read(key) {
    try {
      return JSON.parse(window[area].getItem(key));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      window[area].setItem(key, JSON.stringify(value));
    } catch {}
  },
});

export const local = guarded("localStorage");
export const session = guarded("sessionStorage");
