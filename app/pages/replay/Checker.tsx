import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Api, problemOf, type Schema } from "../shared/api";
import { Text } from "../shared/controls";
import { Fault } from "../shared/Dialog";
import { FileDrop } from "../shared/FileDrop";
import { saveFile } from "../shared/keeping";
import { fromServer } from "../shared/markup";
import { Verdict } from "./Verdict";

interface Props {
  api: Api;
  /** Wraps each call, to deal with a refused cookie. */
  guard<Reply>(call: () => Promise<Reply>): Promise<Reply>;
  receipt: string;
  /** The fight whose own log is checked until a file is chosen. */
  fight?: string;
  /** The key with which this device cut that fight's dice. */
  witness?: string;
}

/** One check. It fills in as the server answers. */
interface Outcome {
  receipt: string;
  verdict?: Schema<"Verdict">;
  report?: string;
  fault?: string;
}

/** A chat program may have wrapped them, so each is known by its shape and not by the spaces round it. */
function apart(pasted: string): string {
  const joined = pasted.replace(/\s/g, "");
  const each = joined.match(/[^:]+:\d+:(?:[\da-f]{64}:[\da-f]{64}:[\da-f]{128}|[\da-f]{32})/gi) ?? [];
  return each.join("") === joined ? each.join(" ") : joined;
}

export function Checker({ api, guard, fight, witness, receipt: given }: Props): VNode {
  const [receipt, setReceipt] = useState(given);
  const [file, setFile] = useState<File>();
  const [outcome, setOutcome] = useState<Outcome>();
  const latest = useRef(0);

  async function check(log: File | undefined): Promise<void> {
    const mine = ++latest.current;
    const held = apart(receipt);
    const show = (more: Partial<Outcome>) =>
      mine === latest.current && setOutcome((now) => ({ receipt, ...now, ...more }));
    const ask = <Reply,>(what: string) =>
      guard(() =>
        log
          ? api.ask<Reply>(`/logs/${what}`, log, { receipt: held, witness, name: log.name.slice(-200) })
          : api.get<Reply>(`/${what}`, { receipt: held, witness }, true),
      );
    setFile(log);
    setOutcome({ receipt });
    if (!log && !fight) return void show({ fault: "Choose a log first." });
    try {
      if (show({ verdict: await ask<Schema<"Verdict">>("verify") }) !== false)
        show({ report: await ask<string>("report") });
    } catch (error) {
      show({ fault: problemOf(error).message });
    }
  }
  useEffect(() => void (fight && check(undefined)), []);

  function submit(event: Event): void {
    event.preventDefault();
    check(file);
  }
  const { verdict, report, fault = "" } = outcome ?? {};
  const busy = Boolean(outcome && !report && !fault);
  const subject = file ? file.name : "This fight’s log";
  return (
    <main class="sheet checking">
      <div class="lead">
        <h1>Check a log</h1>
        {!fight && !file && (
          <p>See whether a fight’s log is sound, then step through it. Nothing is stored.</p>
        )}
      </div>
      <div class="asking">
        <form class="stack" onSubmit={submit} aria-busy={busy}>
          <div class="pair">
            <Text
              label="A receipt that you kept"
              placeholder="Paste it here, if you have one"
              value={receipt}
              onChange={setReceipt}
            />
            <button type="submit" class="primary">
              Check
            </button>
          </div>
          <FileDrop
            label={file?.name ?? (fight ? "Check a log file instead" : "Choose a log, or drop it here")}
            about={file ? "Choose another file" : "A .jsonl file or an alarm’s evidence, from any Passado"}
            onFiles={([chosen]) => check(chosen)}
          />
          {fight && file && (
            <button type="button" onClick={() => check(undefined)}>
              Check this fight’s own log
            </button>
          )}
        </form>
        <div class="stack">
          <Fault>{fault}</Fault>
          <div role="status">
            {verdict && (
              <Verdict verdict={verdict} subject={subject} outdated={outcome?.receipt !== receipt} />
            )}
            {busy && !verdict && <p class="card small">Checking…</p>}
          </div>
        </div>
      </div>
      {verdict && (
        <section class="stack" aria-label="The report">
          <div class="split">
            <h2>The report</h2>
            <div class="actions">
              {!file && (
                <a class="button" href={api.url("/log")} download={`${fight}.jsonl`}>
                  Save the log
                </a>
              )}
              <button
                type="button"
                disabled={!report}
                onClick={() => saveFile(`${file?.name.replace(/\.jsonl$/i, "") ?? fight}.html`, report ?? "")}
              >
                Save the report
              </button>
            </div>
          </div>
          {busy && <p class="small">Writing the report…</p>}
          {/* A new frame for each check: Chromium leaves one blank if it is hidden and filled again. */}
          {report && (
            <iframe
              key={latest.current}
              title="The report and the replay"
              sandbox="allow-scripts"
              srcdoc={fromServer(report)}
            />
          )}
          <p class="small">
            This server did the checking. To take nobody’s word for it, run <code>passado verify</code> on a
            copy of the log, on a computer of your own.
          </p>
        </section>
      )}
    </main>
  );
}
