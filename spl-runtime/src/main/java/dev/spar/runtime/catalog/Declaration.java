package dev.spar.runtime.catalog;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.step.Step;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One declared form of a function.
 *
 * @param receiverType the type of the method's first parameter, if that is the receiver
 * @param slots the other parameters
 */
public record Declaration(
    String name,
    Kind kind,
    Method method,
    SplFunction declared,
    Form form,
    @Nullable Class<?> receiverType,
    List<ParameterSlot> slots)
    implements Comparable<Declaration> {
  /** How it is called. */
  public enum Kind {
    GLOBAL,
    MEMBER,
    AGGREGATE
  }

  static String nameIn(SplFunction declared) {
    String head = declared.form().substring(0, declared.form().indexOf('('));
    return head.substring(head.indexOf('.') + 1);
  }

  static Declaration of(Method method, SplFunction declared) {
    String text = declared.form();
    int open = text.indexOf('(');
    Class<?> result = method.getReturnType();
    Kind kind =
        text.lastIndexOf('.', open) >= 0
            ? Kind.MEMBER
            : Aggregate.class.isAssignableFrom(result) ? Kind.AGGREGATE : Kind.GLOBAL;
    List<ParameterSlot> slots = ParameterSlot.of(method);
    Class<?> receiverType =
        kind == Kind.MEMBER && !Step.class.isAssignableFrom(result) ? slots.remove(0).type() : null;
    Form form = Form.parse(text.substring(open + 1, text.lastIndexOf(')')));
    return new Declaration(nameIn(declared), kind, method, declared, form, receiverType, slots);
  }

  public List<Option> options() {
    List<Option> options = new ArrayList<>();
    for (ParameterSlot slot : slots) {
      options.addAll(slot.options());
    }
    return options;
  }

  /** Every option letter that it accepts. */
  public String letters() {
    StringBuilder letters = new StringBuilder(declared.when()).append(declared.hints());
    for (Option option : options()) {
      letters.append(option.letter());
    }
    return letters.toString();
  }

  /** Whether a call with these option letters may take this form. */
  public boolean admits(String options) {
    for (char letter : declared.when().toCharArray()) {
      if (options.indexOf(letter) < 0) {
        return false;
      }
    }
    for (char letter : declared.unless().toCharArray()) {
      if (options.indexOf(letter) >= 0) {
        return false;
      }
    }
    return true;
  }

  private int conditions() {
    return declared.when().length() + declared.unless().length();
  }

  /** The order in which forms are tried. */
  @Override
  public int compareTo(Declaration other) {
    int order = Integer.compare(other.conditions(), conditions());
    order =
        order != 0
            ? order
            : Boolean.compare(receiverType == Object.class, other.receiverType == Object.class);
    order = order != 0 ? order : Integer.compare(form.weight(), other.form.weight());
    order = order != 0 ? order : declared.form().compareTo(other.declared.form());
    return order != 0 ? order : method.getName().compareTo(other.method.getName());
  }
}
