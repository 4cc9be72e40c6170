// Any log file, as the report shows it: the verdict, the story and its scrubber.

import { operator } from "./api.js";
import { byId, setText } from "./dom.js";
import { asOperator, withKey } from "./entry.js";
import { onSubmit } from "./forms.js";
import { onFiles, saveFile } from "./keeping.js";
import { fromServer } from "./markup.js";

const form = byId("log");
let file = null;

onSubmit(form, async () => {
  if (!file) throw new Error("Choose a log first.");
  byId("report").hidden = byId("save").hidden = true;
  const [log, receipt] = [file, form.elements.receipt.value.trim()];
  setText(byId("chosen"), log.name);
  const html = await withKey(() => operator.ask("/logs/report", log, { receipt }));
  byId("report").srcdoc = fromServer(html);
  byId("save").onclick = () => saveFile(`${log.name.replace(/\.jsonl$/i, "")}.html`, html);
  byId("report").hidden = byId("save").hidden = false;
  document.body.classList.add("replaying");
});

onFiles(byId("file"), (files) => {
  [file] = files;
  form.requestSubmit();
});

await asOperator();
