package dev.spar.adapters.json;

import dev.spar.core.job.Job;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Typing;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How JSON is read.
 *
 * @param unites whether an array of unlike objects becomes one table, with nulls in the gaps
 * @param bareValues gives the value of text without quotes that is not a plain number or literal
 * @param expressions whether such text is an expression, which may hold brackets and strings
 */
public record JsonDialect(
    boolean unites, Function<String, @Nullable Object> bareValues, boolean expressions) {
  /** Bare values have the type that they spell. */
  public static JsonDialect typed(boolean unites, Job job) {
    NullWords nullWords = NullWords.of(job.settings());
    return new JsonDialect(unites, text -> Typing.fileValue(text, nullWords), false);
  }
}
