# Fetches all-MiniLM-L6-v2 for the test that runs a real model.
export PARSIMON_TEST_MODEL="$CI_TOOLS/all-MiniLM-L6-v2"
for file in tokenizer.json onnx/model.onnx; do
  if [ ! -f "$PARSIMON_TEST_MODEL/$file" ]; then
    curl --fail --silent --show-error --location --create-dirs --output "$PARSIMON_TEST_MODEL/$file.part" \
      "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/$file"
    mv "$PARSIMON_TEST_MODEL/$file.part" "$PARSIMON_TEST_MODEL/$file"
  fi
done
