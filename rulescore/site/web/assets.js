// Fetching the site's large files. Each is stored as it arrives, so that going offline fetches nothing twice.
export async function fetchAsset(site, { address }, onBytes) {
  const url = new URL(address, site);
  const response = await nativeFetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  count(response.clone(), onBytes).catch(ignore);
  storing.push(store(site, url, response.clone()).catch(ignore));
  return response;
}

export const allStored = () => Promise.all(storing);

const storing = [];
const nativeFetch = globalThis.fetch.bind(globalThis);
// Whoever reads the response itself reports a failed download, and offline.js makes up for a failed store.
const ignore = () => {};

async function count(response, onBytes) {
  const reader = response.body.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) onBytes(part.value.length);
}

async function store(site, url, response) {
  const cache = await caches.open(`rulescore ${site}`);
  if (!(await cache.match(url))) await cache.put(url, response);
}
