package dev.spar.core.kernel;

import dev.spar.core.expr.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The source of a kernel as it grows: what runs once before the loop, and what runs in it. */
final class Code {
  /** A point in the loop's code to which it can be cut back. */
  record Mark(int pieces, int length, int prologue, int hoists, int epilogue) {}

  private final StringBuilder prologue = new StringBuilder();
  private final StringBuilder epilogue = new StringBuilder();
  private final Map<String, String> hoisted = new LinkedHashMap<>();
  private final List<StringBuilder> body = new ArrayList<>(List.of(new StringBuilder()));
  private final List<Object> constants = new ArrayList<>();
  private final Map<String, Field> fields = new HashMap<>();
  private final Map<String, Object> samples = new HashMap<>();
  private int names;

  /** Whether decimals are scaled longs here, rather than boxed. */
  final boolean scalesDecimals;

  Code(boolean scalesDecimals) {
    this.scalesDecimals = scalesDecimals;
  }

  /**
   * Notes that a word is set before the loop, and its value in the batch for which the code is
   * generated.
   */
  Val.Word fixed(Val.Word word, Object sample) {
    samples.put(word.boxed(), sample);
    return word;
  }

  /** That value, of a word or an object; null if it varies. */
  @Nullable Object sampleOf(Val value) {
    return value instanceof Val.Boxed object
        ? object.sample()
        : value instanceof Val.Word ? samples.get(value.boxed()) : null;
  }

  String name() {
    return "v" + names++;
  }

  /** A variable that is set before the loop; the same one for the same value. */
  String hoist(String type, String value) {
    return hoisted.computeIfAbsent(value, same -> fresh(type, value));
  }

  /** A variable of its own that is set before the loop. */
  String fresh(String type, String value) {
    String name = name();
    prologue.append(type).append(' ').append(name).append(" = ").append(value).append(";\n");
    return name;
  }

  /** A call to {@link Guards} before the loop. */
  void guard(String call) {
    if (hoisted.put(call, "") == null) {
      prologue.append("Guards.").append(call).append(";\n");
    }
  }

  /**
   * A variable that holds an object. Users' text reaches a kernel only this way, never as source.
   */
  String constant(Object value, Class<?> type) {
    int slot = 0;
    while (slot < constants.size() && constants.get(slot) != value) {
      slot++;
    }
    if (slot == constants.size()) {
      constants.add(value);
    }
    return hoist(nameOf(type), "(" + nameOf(type) + ") k[" + slot + "]");
  }

  /** Like {@link #constant}, but the same for equal names, so that each column is fetched once. */
  String field(Field field) {
    return constant(
        fields.computeIfAbsent(field.isNumbered() + field.name(), same -> field), Field.class);
  }

  /** A variable that is set here in the loop. */
  String let(String type, String value) {
    String name = name();
    line(type + " " + name + " = " + value + ";");
    return name;
  }

  void line(String statement) {
    body.get(body.size() - 1).append(statement).append('\n');
  }

  /** The code before the loop, to be added to. */
  StringBuilder prologue() {
    return prologue;
  }

  void afterLoop(String statement) {
    epilogue.append(statement).append('\n');
  }

  String epilogue() {
    return epilogue.toString();
  }

  /** A place here for code that is written later. */
  StringBuilder hole() {
    StringBuilder hole = new StringBuilder();
    body.add(hole);
    body.add(new StringBuilder());
    return hole;
  }

  Mark mark() {
    return new Mark(
        body.size(),
        body.get(body.size() - 1).length(),
        prologue.length(),
        hoisted.size(),
        epilogue.length());
  }

  void cutBackTo(Mark mark) {
    body.subList(mark.pieces, body.size()).clear();
    body.get(body.size() - 1).setLength(mark.length);
  }

  /** Also takes back what was added before and after the loop. */
  void undoTo(Mark mark) {
    cutBackTo(mark);
    prologue.setLength(mark.prologue);
    epilogue.setLength(mark.epilogue);
    List.copyOf(hoisted.keySet()).subList(mark.hoists, hoisted.size()).forEach(hoisted::remove);
  }

  Object[] constants() {
    return constants.toArray();
  }

  static String nameOf(Class<?> type) {
    return type.isArray()
        ? nameOf(type.getComponentType()) + "[]"
        : type.getName().replace('$', '.');
  }

  @Override
  public String toString() {
    return prologue + String.join("", body);
  }
}
