// All that has been said of one patient. It is kept here alone, and goes with each request.

const STATUS_BY_ANSWER = { yes: "present", no: "absent" };

export class Patient {
  text = "";
  pieces = [];
  /** The text's findings, the last word on each symptom. */
  found = new Map();
  /** A found symptom's right status, or null where it was removed. */
  corrections = new Map();
  added = new Map();
  answers = new Map();

  /** A text that only goes on keeps what was said. Any other may be another patient's. */
  read(text, { pieces, findings }) {
    if (!text.trim().startsWith(this.text.trim())) Object.assign(this, new Patient());
    const found = new Map(findings.map((finding) => [finding.symptom, finding]));
    for (const symptom of new Set([...found.keys(), ...this.found.keys()])) {
      if (found.get(symptom)?.status === this.found.get(symptom)?.status) continue;
      for (const said of [this.corrections, this.added, this.answers]) said.delete(symptom);
    }
    Object.assign(this, { text, pieces, found });
  }

  /** Null if it was removed. */
  status(symptom) {
    if (this.corrections.has(symptom)) return this.corrections.get(symptom);
    return this.found.get(symptom)?.status ?? this.added.get(symptom) ?? null;
  }

  set(symptom, status) {
    this.answers.delete(symptom);
    if (this.found.get(symptom)?.status === status) this.corrections.delete(symptom);
    else if (this.found.has(symptom)) this.corrections.set(symptom, status);
    else if (status) this.added.set(symptom, status);
    else this.added.delete(symptom);
  }

  /** The body for /ask. */
  interview(extras) {
    return { ...this.#record(extras, this.added), answers: Object.fromEntries(this.answers) };
  }

  /** The body for /predict, where a yes or a no is a finding like any other. */
  record(extras) {
    const answered = [...this.answers].map(([symptom, word]) => [symptom, STATUS_BY_ANSWER[word]]);
    return this.#record(extras, [...this.added, ...answered.filter(([, status]) => status)]);
  }

  #record(extras, symptoms) {
    const corrections = Object.fromEntries(this.corrections);
    return { text: this.text, symptoms: Object.fromEntries(symptoms), extras, corrections };
  }
}
