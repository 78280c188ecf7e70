// Wraps the browser's storage. If that is blocked along with cookies, nothing is remembered.

export const device = store("localStorage");
export const tab = store("sessionStorage");

function store(name) {
  const attempt = (use) => {
    try {
      return use(window[name]);
    } catch {
      return null;
    }
  };
  return {
    get: (key) => attempt((storage) => JSON.parse(storage.getItem(key))),
    set: (key, value) => attempt((storage) => storage.setItem(key, JSON.stringify(value))),
    remove: (key) => attempt((storage) => storage.removeItem(key)),
  };
}
