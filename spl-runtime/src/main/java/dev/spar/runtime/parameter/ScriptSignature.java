package dev.spar.runtime.parameter;

import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Typing;
import dev.spar.parser.Parameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A script's parameters, with what its {@code /@declare} cells say of them. Those are comments, so
 * esProc loads the script, and both file formats and their editors keep them.
 */
public final class ScriptSignature {
  public static final String MARK = "/@declare";

  /** A declaration that cannot be understood. It fails each run, though not the compilation. */
  public record Flaw(String reason, String hint, Location location) {
    public SplException failure() {
      return new SplException(ErrorCode.SYNTAX, reason).hint(hint).at(location);
    }
  }

  private final List<Parameter> parameters;
  private final Map<String, DeclaredParameter> declared = new LinkedHashMap<>();
  private final List<Flaw> flaws = new ArrayList<>(0);

  public ScriptSignature(List<Parameter> parameters) {
    this.parameters = parameters;
  }

  /** Takes in a cell that starts with the {@link #MARK}, while the script is being compiled. */
  public void declare(String text, Location cell) {
    Matcher parts =
        Pattern.compile(
                "(?s)\\s++(\\S++)\\s++(\\w++)(\\[])?+(\\s++(?i:required)\\b[:.,]?)?+(\\s.*)?")
            .matcher(text.substring(MARK.length()));
    if (!parts.matches()) {
      flaws.add(
          new Flaw(
              "the declaration is malformed",
              "Write " + MARK + " NAME TYPE [required] [DESCRIPTION].",
              cell));
      return;
    }
    String name = parts.group(1);
    List<String> keywords = Stream.of(ParameterType.values()).map(ParameterType::keyword).toList();
    int type = keywords.indexOf(parts.group(2));
    if (type < 0) {
      flaws.add(
          new Flaw(
              "there is no type " + parts.group(2),
              "The types are " + String.join(", ", keywords) + ".",
              cell));
    } else if (parameters.stream().noneMatch(parameter -> parameter.name().equals(name))) {
      flaws.add(
          new Flaw(
              "the script has no parameter " + name,
              "Add the line #" + name + " at its top.",
              cell));
    } else if (declared.containsKey(name)) {
      flaws.add(
          new Flaw(
              "the parameter " + name + " is declared twice", "Remove one of the cells.", cell));
    } else {
      String description = Objects.requireNonNullElse(parts.group(5), "").strip();
      declared.put(
          name,
          new DeclaredParameter(
              name,
              ParameterType.values()[type],
              parts.group(3) != null,
              parts.group(4) != null,
              description,
              cell));
    }
  }

  public List<Flaw> flaws() {
    return flaws;
  }

  /** All the declarations. It fails if one is flawed. */
  public Collection<DeclaredParameter> declarations() {
    if (!flaws.isEmpty()) {
      throw flaws.get(0).failure();
    }
    return declared.values();
  }

  public @Nullable DeclaredParameter declarationOf(String name) {
    return declared.get(name);
  }

  public boolean isRequired(String name) {
    DeclaredParameter declaration = declared.get(name);
    return declaration != null && declaration.required();
  }

  private boolean hasType(String name) {
    DeclaredParameter declaration = declared.get(name);
    return declaration != null && !declaration.takesAnything();
  }

  /** Where there is a declared type, a default's text is left for that type to read. */
  public @Nullable Object defaultOf(Parameter parameter) {
    String text = parameter.text();
    return text == null
        ? parameter.value()
        : hasType(parameter.name()) ? text : Typing.constant(text);
  }

  /** The value for an argument that could only come as text, as on a command line. */
  public @Nullable Object fromText(String name, String text) {
    if (hasType(name)) {
      return text;
    }
    Object value = ArgumentText.value(text);
    boolean isTypedScalar =
        value != null && !(value instanceof String) && Type.of(value).isScalar();
    return isTypedScalar && guideOf(name) == Type.STRING ? text : value;
  }

  /** The value for a string from a caller who might have meant a number, a date or a boolean. */
  public Object fromString(String name, String text) {
    Type guide = guideOf(name);
    if (guide.isNumber() || guide.isTemporal() || guide == Type.BOOL) {
      Object value = ArgumentText.value(text);
      Type type = Type.of(value);
      boolean isAlike =
          type == guide
              || (type.isNumber() && guide.isNumber())
              || (type.isTemporal() && guide.isTemporal());
      if (value != null && isAlike) {
        return value;
      }
    }
    return text;
  }

  /** The type that a parameter is declared with, or else that of its default. */
  public ParameterType typeOf(String name) {
    DeclaredParameter declaration = declared.get(name);
    return declaration != null
        ? declaration.type()
        : switch (guideOf(name)) {
          case DATE -> ParameterType.DATE;
          case TIME -> ParameterType.TIME;
          case DATETIME -> ParameterType.DATETIME;
          default -> ParameterType.ANY;
        };
  }

  /** The type of the default of a parameter that has no declaration. */
  private Type guideOf(String name) {
    for (Parameter parameter : parameters) {
      if (parameter.name().equals(name) && !declared.containsKey(name)) {
        Object value = defaultOf(parameter);
        return "".equals(value) ? Type.NULL : Type.of(value);
      }
    }
    return Type.NULL;
  }
}
