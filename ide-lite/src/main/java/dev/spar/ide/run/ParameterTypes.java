package dev.spar.ide.run;

import dev.spar.api.Script;
import dev.spar.api.ScriptParameter;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.ide.edit.Sheet;
import dev.spar.parser.Grid;
import dev.spar.parser.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a script that is being edited declares of its parameters. */
public final class ParameterTypes {
  private ParameterTypes() {}

  /** By name. There are none while a declaration is flawed, which the list of problems shows. */
  public static Map<String, ScriptParameter> of(Sheet sheet) {
    List<Parameter> bare =
        sheet.grid().parameters().stream()
            .map(each -> new Parameter(each.name(), null, null))
            .toList();
    Map<String, ScriptParameter> declared = new HashMap<>();
    try {
      for (ScriptParameter parameter : compile(sheet.withParameters(bare).grid()).signature()) {
        if (!parameter.type().isEmpty()) {
          declared.put(parameter.name(), parameter);
        }
      }
    } catch (SparException flawed) {
      return Map.of();
    }
    return declared;
  }

  /** A sentence on the first value that is missing or unfit for its type, or null. */
  public static @Nullable String flawIn(Grid grid) {
    try {
      compile(grid).call().setDefaults().checkArguments();
      return null;
    } catch (SparException e) {
      String reason = e.reason();
      return e.code().equals("BAD_ARGUMENT")
          ? Character.toUpperCase(reason.charAt(0)) + reason.substring(1) + "."
          : null;
    }
  }

  /** An engine whose settings name a start-up script would run it. */
  private static Script compile(Grid grid) {
    return Spar.builder().set("spl.init", "").open().compileGrid("", grid);
  }
}
