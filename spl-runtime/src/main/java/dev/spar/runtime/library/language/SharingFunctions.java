package dev.spar.runtime.library.language;

import dev.spar.core.data.Sharing;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Variable;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.job.SharedVariables;
import dev.spar.core.loop.FieldName;
import dev.spar.core.value.Texts;
import dev.spar.runtime.interpret.Activation;
import java.time.LocalDateTime;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What runs share: variables, locks, time and the output. */
public final class SharingFunctions {
  private SharingFunctions() {}

  @SplFunction(
      form = "env(name, value)",
      doc =
          "Sets a variable of the whole process, evaluating and storing atomically, and gives the value.",
      pure = false)
  @Example(spl = "(env@j(n,1),env@j(n,n+1))", gives = "2")
  public static @Nullable Object env(
      FieldName name,
      Expr value,
      @Option(letter = 'j', doc = "Set a variable of this job.") boolean ofJob,
      Context context) {
    SharedVariables variables =
        ofJob ? context.job().variables() : context.job().namespace().variables();
    return Locks.holding(
        List.of(variables, name.name()),
        context,
        () -> {
          Object result = value.eval(context);
          Sharing.guard(result);
          variables.set(name.name(), result);
          return result;
        });
  }

  @SplFunction(
      form = "env(name)",
      doc = "Removes the nearest variable of that name.",
      hints = "j",
      pure = false)
  @Example(spl = "(x=1,env(x),ifv(x))", gives = "false")
  public static @Nullable Object envRemove(FieldName name, Context context) {
    variable(name, context).remove(context.scope());
    return null;
  }

  @SplFunction(form = "ifv(name)", doc = "Whether a variable exists, even one that holds null.")
  @Example(spl = "(x=null,[ifv(x),ifv(y)])", gives = "[true, false]")
  public static boolean ifv(FieldName name, Context context) {
    return variable(name, context).exists(context.scope());
  }

  @SplFunction(
      form = "lock(key, millis)",
      doc =
          "Takes a lock of the whole process and gives its key, or null if the time runs out. The job's end releases it.",
      pure = false)
  @Example(spl = "[lock(\"k\"),lock@u(\"k\")]", gives = "[\"k\", true]")
  public static @Nullable Object lock(Object key, @Nullable Long millis, Context context) {
    return Locks.take(key, millis == null ? -1 : millis, context) ? key : null;
  }

  @SplFunction(
      form = "lock(key)",
      when = "u",
      doc = "Releases a lock; false if it was not held.",
      pure = false)
  @Example(spl = "lock@u(\"free\")", gives = "false")
  public static boolean lockRelease(Object key, Context context) {
    return Locks.release(key, context);
  }

  @SplFunction(form = "sleep(millis)", doc = "Waits, and gives its argument.", pure = false)
  @Example(spl = "sleep(1)", gives = "1")
  public static Number sleep(Number millis, Context context) {
    Locks.waitUntil(() -> false, Math.max(0, millis.longValue()), context.job());
    return millis;
  }

  @SplFunction(
      form = "output(value, ...)",
      doc = "Prints the values with tabs between them.",
      hints = "ge",
      pure = false)
  @Example(spl = "output@s()", gives = "null")
  public static @Nullable Object output(
      List<@Nullable Object> values,
      @Option(letter = 't', doc = "Put the time first.") boolean timed,
      @Option(letter = 's', doc = "Leave out the line end.") boolean sameLine,
      Context context) {
    StringJoiner line = new StringJoiner("\t", "", sameLine ? "" : "\n");
    if (timed) {
      line.add(Texts.of(LocalDateTime.now(context.job().zone())));
    }
    for (Object value : values) {
      line.add(value == null ? "" : Texts.of(value));
    }
    context.job().print(line.toString());
    return null;
  }

  private static Variable variable(FieldName name, Context context) {
    return Activation.of(context).program().variable(name.name());
  }
}
