package dev.spar.it.differential;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The seeded choices behind one script. */
final class Dice {
  /** Starts an option that esProc is known to answer differently, or not in one way. */
  static final String OWN = "§";

  private static final Pattern ALTERNATIVES = Pattern.compile("\\{([^{}]*)}");

  private final SplittableRandom random;
  private final boolean portable;
  private int names;

  /** If {@code portable}, it chooses only what esProc should answer alike. */
  Dice(long seed, boolean portable) {
    random = new SplittableRandom(seed);
    this.portable = portable;
  }

  boolean isPortable() {
    return portable;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  String of(String... options) {
    String option = options[below(options.length)];
    if (!option.startsWith(OWN)) {
      return option;
    }
    return portable ? of(options) : option.substring(OWN.length());
  }

  /** Replaces each <code>{a|b}</code> by a or b. */
  String expand(String template) {
    return ALTERNATIVES
        .matcher(template)
        .replaceAll(options -> Matcher.quoteReplacement(of(options.group(1).split("\\|", -1))));
  }

  /** From one to {@code most} items, with commas between. */
  String several(int most, Supplier<String> item) {
    return Stream.generate(item).limit(1L + below(most)).collect(Collectors.joining(","));
  }

  /** A name that the script has not used yet. */
  String name(String prefix) {
    return prefix + ++names;
  }
}
