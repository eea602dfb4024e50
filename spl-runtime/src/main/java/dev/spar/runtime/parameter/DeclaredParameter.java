package dev.spar.runtime.parameter;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.value.RelaxedJson;
import dev.spar.core.value.Values;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a comment cell such as {@code /@declare who int required The customer} says.
 *
 * @param isSequence whether the type is that of the members, as in {@code int[]}
 */
public record DeclaredParameter(
    String name,
    ParameterType type,
    boolean isSequence,
    boolean required,
    String description,
    Location location) {

  /**
   * Whether it leaves the typing of text to {@link ArgumentText}, as if there were no declaration.
   */
  public boolean takesAnything() {
    return type == ParameterType.ANY && !isSequence;
  }

  /**
   * The argument in the declared type. It fails, naming the parameter, if that is unfit or missing.
   */
  public @Nullable Object admit(@Nullable Object given, ZoneId zone) {
    Object value = isSequence ? sequence(given, zone) : single(given, zone);
    if (value == null && required) {
      throw SplException.badArgument("the parameter " + name + " is required").at(location);
    }
    return value;
  }

  private @Nullable Object single(@Nullable Object given, ZoneId zone) {
    boolean keepsText = type == ParameterType.STRING || type == ParameterType.ANY;
    if (given == null || (!keepsText && spellsNull(given))) {
      return null;
    }
    Object value = type.convert(given, zone);
    if (value == null) {
      throw SplException.badArgument(
              (isSequence ? "each member of the parameter " : "the parameter ")
                  + name
                  + " must be "
                  + type.description
                  + ", not "
                  + Values.describe(given))
          .at(location);
    }
    return value;
  }

  private static boolean spellsNull(Object given) {
    return given instanceof String text && (text.isBlank() || text.equals("null"));
  }

  /** One value is a sequence of one. A sequence that already fits keeps its identity. */
  private @Nullable Object sequence(@Nullable Object given, ZoneId zone) {
    if (given == null || spellsNull(given)) {
      return null;
    }
    Object value =
        given instanceof String text && text.trim().startsWith("[") ? members(text) : given;
    if (!(value instanceof Seq members)) {
      return Seq.of(single(given, zone));
    }
    List<@Nullable Object> converted = new ArrayList<>(members.size());
    boolean changed = false;
    for (Object member : members) {
      Object fitted = single(member, zone);
      changed |= !Objects.equals(fitted, member);
      converted.add(fitted);
    }
    return changed ? Seq.copyOf(converted) : members;
  }

  /**
   * Members that are to be scalars stay text for now, so that {@code 1.50} keeps its last digit.
   */
  private @Nullable Object members(String text) {
    return type == ParameterType.ANY || type == ParameterType.RECORD
        ? ArgumentText.value(text)
        : RelaxedJson.parse(
            text.trim(), member -> member.trim().equals("null") ? null : member.trim());
  }
}
