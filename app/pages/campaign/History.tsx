// The fights so far, the story between them, and the audit.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Schema } from "../shared/api";
import { Fault, useAction } from "../shared/Dialog";
import { reporting } from "../shared/Notices";
import { useReopening } from "../shared/Reopen";
import { capitalized, classes } from "../shared/text";
import { api, enter, isGm, look, type View } from "./live";

const AT_FIRST = 5;

export const Lines = ({ lines }: { lines: Schema<"Annal">[] }): VNode => (
  <ol class="annals">
    {lines.map(({ seq, text, leads }) => (
      <li key={seq} class={classes(leads && "leads")}>
        <span>{text}</span> <small>#{seq}</small>
      </li>
    ))}
  </ol>
);

export function GoTo({
  fight,
  words,
  name,
  look: style,
}: {
  fight: string;
  words: string;
  name?: string;
  look?: string;
}): VNode {
  const [reopen, dialog] = useReopening(fight);
  return (
    <>
      <button
        type="button"
        class={style}
        aria-label={name && `${words}: ${name}`}
        onClick={() => (isGm ? reopen() : reporting(enter(fight)))}
      >
        {words}
      </button>
      {dialog}
    </>
  );
}

export function Fights({ annals }: View): VNode {
  const [all, setAll] = useState(false);
  const fights = [...annals.fights].reverse();
  return (
    <section class="stack">
      <div class="split">
        <h2>The fights so far</h2>
        {fights.length > AT_FIRST && (
          <button type="button" class="quiet" onClick={() => setAll(!all)}>
            {all ? "Show fewer" : `Show all ${fights.length}`}
          </button>
        )}
      </div>
      {fights.length ? (
        <ul class="rows">
          {fights
            .slice(0, all ? undefined : AT_FIRST)
            .map(({ fight, number, title, at, outcome, status }) => {
              const name = `${number}. ${title || "Untitled"}`;
              return (
                <li key={fight}>
                  <div>
                    <h3>{name}</h3>
                    <p class="small">
                      {capitalized(outcome)} ·{" "}
                      {new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" })}
                    </p>
                  </div>
                  {(isGm || status !== "adopted") && (
                    <GoTo fight={fight} name={name} words={status === "open" ? "Go to it" : "Look back"} />
                  )}
                </li>
              );
            })}
        </ul>
      ) : (
        <p class="small">None yet.</p>
      )}
    </section>
  );
}

/** The latest command first, each with what it led to. */
export function Story({ annals: { lines, earlier } }: View): VNode {
  const commands: Schema<"Annal">[][] = [];
  for (const line of lines) {
    if (line.leads || !commands.length) commands.unshift([]);
    commands[0]?.push(line);
  }
  return (
    <section class="stack">
      <h2>Lately</h2>
      <Lines lines={commands.flat()} />
      {earlier > 0 && (
        <div class="actions start">
          <button type="button" onClick={() => look(true)}>
            The whole story
          </button>
        </div>
      )}
    </section>
  );
}

export function Audit({ state }: View): VNode {
  const [found, setFound] = useState<Schema<"Verdict">>();
  const { busy, fault, run } = useAction();
  const verdict = found?.receipt === state.receipt ? found : undefined;
  return (
    <section class="stack">
      <h2>The record</h2>
      <div class="actions start">
        <button
          type="button"
          aria-busy={busy}
          onClick={() => run(async () => setFound(await api.get("/verify", {}, true)))}
        >
          {busy ? "Checking…" : "Verify"}
        </button>
        <a class="button" href={api.url("/report")} target="_blank" rel="noopener">
          Luck and rulings
        </a>
        <a class="button" href={api.url("/log")} download={`${state.name}.jsonl`}>
          Save as one file
        </a>
      </div>
      <Fault>{fault}</Fault>
      <div role="status" class="stack">
        {verdict && <p class={classes(!verdict.ok && "fault")}>{verdict.summary}</p>}
        {verdict?.meaning?.map((words) => (
          <p key={words} class="small">
            {words}
          </p>
        ))}
      </div>
      <p class="small">
        The host runs that check. To trust nobody, keep this receipt and run <code>passado verify</code> on
        the file.
      </p>
      <p class="small">
        <code id="receipt">{state.signed_receipt ?? state.receipt}</code>
      </p>
    </section>
  );
}
