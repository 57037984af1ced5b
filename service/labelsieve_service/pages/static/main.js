// The page as a whole. Users' text reaches it only as the values of templates, so it is never read as markup.

import * as host from "../host.js";
import { barView } from "./bar.js";
import { enlargedView, focusView } from "./focus.js";
import { onKey } from "./keys.js";
import { listView } from "./list.js";
import { onShow, show, state } from "./state.js";
import { keepInStep } from "./sync.js";
import { html, render } from "./vendor/lit-html.js";

const pageView = () => html`
  <header>
    <h1>labelsieve</h1>
    <p class="faint">${host.promise}</p>
  </header>
  ${host.chooserView()} ${barView()}
  ${state.view?.corrections.rounds.length ? html`<main ?inert=${state.activity}>${focusView()} ${listView()}</main>` : ""}
  ${enlargedView()}
`;

onShow(() => render(pageView(), document.body));
document.addEventListener("keydown", onKey);
await host.start().catch((error) => (state.error = error.message));
show();
keepInStep();
