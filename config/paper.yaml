# The paper's set-up. It sends patient text to OpenAI, and needs OPENAI_API_KEY.
#   ./run results/table1.csv --configfile config/paper.yaml
# Dxy's findings come from its text. The other benchmarks have none, and keep their annotations.
extraction:
  extractor: llm
  llm:
    # The paper used gpt-4.1, which OpenAI retires on 2027-01-14, naming this as its successor.
    model: gpt-6-luna
    options:
      reasoning_effort: none
embedding:
  provider: openai
  model: text-embedding-3-large
