package dev.spar.cli;

import dev.spar.api.Call;
import dev.spar.api.Script;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.cli.io.Streams;
import dev.spar.cli.io.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads {@code SCRIPT [VALUE...] [NAME=VALUE...]}. */
final class ScriptOperands {
  static final String HELP =
      "A .spl, .splx or .dfx file, or - for standard input; then values for its parameters, in"
          + " order or by name, typed as it declares, or else like constant cells.";

  private ScriptOperands() {}

  /** A relative path is looked for in the current folder, then as {@code call} would. */
  static Script load(Spar spar, String name, Streams streams) throws IOException {
    if (name.equals("-")) {
      return spar.compile(streams.readAll());
    }
    Path file =
        Files.exists(Path.of(name)) && !Files.isDirectory(Path.of(name))
            ? Path.of(name)
            : spar.find(name).orElseThrow(() -> new UsageException("there is no script " + name));
    return spar.load(file);
  }

  static Call call(Spar spar, List<String> words, Streams streams) throws IOException {
    Script script = load(spar, words.get(0), streams);
    List<String> parameters = script.parameters();
    Call call = script.call();
    int position = 0;
    for (String word : words.subList(1, words.size())) {
      String name = nameIn(word);
      if (name != null) {
        if (!parameters.isEmpty() && !parameters.contains(name)) {
          throw new UsageException(
              "the script has no parameter "
                  + name
                  + ". "
                  + describe(parameters)
                  + "\n  To pass this text as a value, start it with an apostrophe.");
        }
        call.setText(name, word.substring(name.length() + 1));
      } else if (position < parameters.size()) {
        call.setText(parameters.get(position++), word);
      } else {
        throw new UsageException("there is no parameter for " + word + ". " + describe(parameters));
      }
    }
    try {
      return call.checkArguments();
    } catch (SparException e) {
      throw e.code().equals("BAD_ARGUMENT") ? new UsageException(e.reason()) : e;
    }
  }

  private static @Nullable String nameIn(String word) {
    int end = word.indexOf('=');
    for (int i = 0; i < end; i++) {
      char next = word.charAt(i);
      if (!(i == 0
          ? Character.isJavaIdentifierStart(next)
          : Character.isJavaIdentifierPart(next))) {
        return null;
      }
    }
    return end > 0 ? word.substring(0, end) : null;
  }

  private static String describe(List<String> parameters) {
    return parameters.isEmpty()
        ? "The script declares none; NAME=VALUE sets a variable."
        : "It declares " + String.join(", ", parameters) + ".";
  }
}
