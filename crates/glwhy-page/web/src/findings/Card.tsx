// One finding, one difference, or one cause of a pixel.

import type { Card } from "../model";
import { Fold } from "../parts/Fold";
import { Inputs } from "../parts/Inputs";
import { Figure } from "../parts/Pictures";
import { Prose } from "../parts/Prose";
import { Quotes, Stack } from "../parts/Source";
import { Stages } from "../parts/Stages";

export function CardBody({ card }: { card: Card }) {
  return (
    <>
      <Quotes quotes={card.quotes} />
      {card.facts.length > 0 && (
        <dl class="facts">
          {card.facts.map(({ name, lines, is_code }) => [
            <dt key={name}>{name}</dt>,
            lines.map((line, at) => <dd key={at}>{is_code ? <samp>{line}</samp> : <Prose text={line} />}</dd>),
          ])}
        </dl>
      )}
      <Stages stages={card.stages} />
      {card.inputs.length > 0 && (
        <Fold summary="Inputs" startsOpen>
          <Inputs inputs={card.inputs} calls={card.calls} />
        </Fold>
      )}
      {card.pictures.length > 0 && (
        <div class="pictures">
          {card.pictures.map((it, at) => (
            <Figure key={at} picture={it} />
          ))}
        </div>
      )}
      {card.help && (
        <p class="help">
          <strong>Fix </strong>
          <Prose text={card.help} />
        </p>
      )}
      {card.stacks.map(([title, lines], at) => (
        <Stack key={at} title={title} lines={lines} />
      ))}
      {card.about && (
        <Fold summary="About this rule">
          <p>
            <Prose text={card.about} />
          </p>
        </Fold>
      )}
    </>
  );
}

/** `word` stands in place of the severity. */
export function CardView({ card, word }: { card: Card; word?: string }) {
  return (
    <article class={card.severity}>
      <p class="tags">
        <span class="severity">{word ?? card.severity}</span>
        {[card.rule, ...card.tags].map((tag, at) => (
          <span key={at}>{tag}</span>
        ))}
      </p>
      <h3>
        <Prose text={card.message} />
      </h3>
      <CardBody card={card} />
    </article>
  );
}
