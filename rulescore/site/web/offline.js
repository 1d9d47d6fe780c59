// The service worker. It holds one whole version of the site, for visits with no network.
const FILES = ["{{files}}"].map((address) => new URL(address, location).href);
const PAGE = FILES.find((address) => address.endsWith("index.html"));
const SITE = new URL(".", location);
const PATIENCE = 2000;
const openCache = () => caches.open(`rulescore ${SITE}`);

async function storeAll() {
  const cache = await openCache();
  await Promise.all(FILES.map(async (address) => (await cache.match(address)) ?? cache.add(address)));
  await skipWaiting();
}

// A tab of an older version has read all its files by now.
async function dropOlderVersions() {
  const cache = await openCache();
  for (const request of await cache.keys()) {
    if (!FILES.includes(request.url)) await cache.delete(request);
  }
}

async function stored(address) {
  const response = await (await openCache()).match(address, { ignoreVary: true });
  // Some hosts redirect from a name that ends in .html, and a browser refuses such a response as a page.
  return response?.redirected ? new Response(response.body, response) : response;
}

// The host is asked first, so that a new version shows at once.
async function newestPage(request) {
  const fresh = fetch(SITE, { cache: "no-cache" }).catch(() => null);
  const response = await Promise.race([fresh, new Promise((giveUp) => setTimeout(giveUp, PATIENCE))]);
  if (response?.ok && !response.redirected) return response;
  return (await stored(PAGE)) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(storeAll()));
addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (path === SITE.pathname || path === `${SITE.pathname}index.html`) {
    event.respondWith(newestPage(request));
  } else if (FILES.includes(request.url)) {
    event.respondWith(stored(request.url).then((response) => response ?? fetch(request)));
  }
});
