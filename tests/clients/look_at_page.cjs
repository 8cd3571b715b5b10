// Usage: node look_at_page.cjs CHROMIUM PAGE FOLDER. Prints what a visitor finds, as JSON.
const { chromium } = require("playwright-core");
const [executablePath, file, folder] = process.argv.slice(2);

(async () => {
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
  const browser = await chromium.launch({ executablePath, args });
  const page = await browser.newPage({ viewport: { width: 1000, height: 760 } });
  const found = { requests: [], errors: [] };
  page.on("request", (request) => found.requests.push(request.url()));
  page.on("pageerror", (error) => found.errors.push(error.message));
  await page.goto(`file://${file}`);
  const shown = () => page.locator("article:not([hidden])").count();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

  found.all = await shown();
  found.text = await page.locator("main").textContent();
  found.links = await page.locator("a").evaluateAll((links) => links.map((link) => link.href));
  found.active = await page.locator("main :is(script, img, svg, iframe, [onerror])").count();
  found.hacked = await page.evaluate(() => Boolean(window.hacked));
  found.light = await background();
  await page.screenshot({ path: `${folder}/light.png` });
  for (const [name, id, value] of [["search", "words", "GAUGE reader"], ["since", "since", "2026-04-01"]]) {
    await page.fill(`#${id}`, value);
    found[name] = await shown();
    await page.fill(`#${id}`, "");
  }
  await page.selectOption("#kind", "instruction");
  found.kind = await shown();
  await page.selectOption("#kind", "");

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 740 });
  found.dark = await background();
  found.phoneWidth = await page.evaluate(() => document.documentElement.scrollWidth);
  await page.screenshot({ path: `${folder}/phone-dark.png` });
  await browser.close();
  console.log(JSON.stringify(found));
})();
