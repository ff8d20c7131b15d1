"""The browser client in a real Chromium, worked by what is on the page."""

import os
import shutil

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from .learner import Student
from .programs import wait_for

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage",
         "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# Lets a test read over the page's shoulder, and lose what the server sends.
TAP = """
window.tap = { heard: [], unanswered: 0, isDeaf: false, lost: "" };
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", (event) => {
      const text = new TextDecoder().decode(event.data);

      if (tap.isDeaf) {
        tap.lost += text;
        return event.stopImmediatePropagation();
      }
      for (const line of text.split("\\r\\n")) {
        tap.heard.push(line);
        if (/^#(Reply|Fail|Object|Gone)\\|/.test(line)) this.asked.delete(line.split("|")[2]);
      }
      tap.unanswered = this.asked.size;
    });
    this.asked = new Set();
    tap.unanswered = 0;
  }

  send(line) {
    const [command, ...values] = line.trim().split("|").filter((word) => word);
    const awaited = { "#$#vc call": values.slice(0, 1), "#$#vc watch": values }[command] || [];

    awaited.forEach((name) => this.asked.add(name));
    tap.unanswered = this.asked.size;
    super.send(line);
  }
};
"""

FIND_BUTTON = """
const [scope, name] = arguments;
return [...document.querySelectorAll(`${scope} button`)].find((button) => button.checkVisibility()
  && name === (button.ariaLabel || (button.querySelector(".label") || button).textContent));
"""


class Browser:
    def __init__(self, *flags):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.accept_insecure_certs = True
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for flag in [*FLAGS, *flags, *["--no-sandbox"] * (os.geteuid() == 0)]:
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        self.run = self.driver.execute_script
        self.command("Page.addScriptToEvaluateOnNewDocument", source=TAP)
        self.resize(1366, 700)

    def close(self):
        self.driver.quit()

    def command(self, name, **parameters):
        return self.driver.execute_cdp_cmd(name, parameters)

    def resize(self, width, height):
        self.command("Emulation.setDeviceMetricsOverride", width=width, height=height,
                     deviceScaleFactor=1, mobile=False)

    def open(self, url, language="en"):
        self.command("Emulation.setUserAgentOverride", userAgent="Chromium",
                     acceptLanguage=language)
        self.driver.get(url)

    def find(self, selector):
        return wait_for(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), selector)[0]

    def text(self, selector="body"):
        return self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def sees(self, text, selector="body"):
        wait_for(lambda: text in self.text(selector), f"{text!r} in {selector}")

    def click(self, element):
        self.run("arguments[0].scrollIntoView({ block: 'center' })", element)
        element.click()

    def press(self, name, scope="body"):
        def attempt():
            try:
                button = self.run(FIND_BUTTON, scope, name)
                return button and not self.click(button)
            except StaleElementReferenceException:
                return False

        wait_for(attempt, f"the button {name!r}")

    def sign_in(self, name, password, is_new=False):
        for box, text in [("name", name), ("password", password)]:
            self.find(f"[name={box}]").clear()
            self.find(f"[name={box}]").send_keys(text)
        if is_new:
            self.find("[name=new]").click()
        self.find("[name=password]").send_keys("\n")

    def settle(self):
        """Waits until all that the page has asked is answered. Returns the lines since the last."""
        return wait_for(lambda: self.run("return !tap.unanswered && ['', ...tap.heard.splice(0)]"),
                        "the server's answers")

    def list_faults(self):
        """Exceptions, and what the Content-Security-Policy has refused."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["source"] != "network"]


class BrowserStudent(Student):
    def __init__(self, browser):
        super().__init__()
        self.browser = browser
        browser.find(".goal-bar:not([hidden])")
        self.catch_up()

    def catch_up(self):
        for line in self.browser.settle():
            self.read(line)

    def proceed(self):
        self.browser.click(self.browser.find(".goal-bar button"))
        self.catch_up()

    def press(self, label, **answers):
        for name, answer in answers.items():
            if self.form.questions[name]["kind"] == "text":
                self.browser.find(f'.question[name="{name}"] textarea').send_keys(answer)
                continue
            for value in [answer] if isinstance(answer, str) else answer:
                self.browser.click(self.browser.find(f'.question[name="{name}"] [value="{value}"]'))
        self.browser.press(label, ".window")
        self.catch_up()
        assert self.browser.text(".window footer [role=alert]") == ""
