package dev.spar.core.kernel;

import dev.spar.core.data.Type;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Coded;
import dev.spar.core.kernel.Val.Expansion;
import dev.spar.core.kernel.Val.Scaled;
import dev.spar.core.kernel.Val.Text;
import dev.spar.core.kernel.Val.Word;
import dev.spar.core.kernel.Val.Zoned;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value that several branches may set. Its type is known only when all have been emitted. */
final class PhiValue {
  private record Offer(Val value, StringBuilder place) {}

  private final Code code;
  private final StringBuilder declaration;
  private final List<Offer> offers = new ArrayList<>();
  private boolean nullable;

  /** Declares it here. It is null until a branch sets it. */
  PhiValue(Code code) {
    this.code = code;
    declaration = code.hole();
  }

  /** Sets it here. */
  void set(Val value) {
    nullable |= value.isNullable();
    if (value.type() != Type.NULL) {
      offers.add(new Offer(value, code.hole()));
    }
  }

  /** The value, after all branches; {@code mayBeUnset} if there is a way through none of them. */
  Val finish(boolean mayBeUnset) {
    nullable |= mayBeUnset;
    if (offers.isEmpty()) {
      return Val.ofNull();
    }
    Val first = offers.get(0).value;
    boolean sameType = offers.stream().allMatch(offer -> offer.value.type() == first.type());
    if (offers.stream().allMatch(offer -> offer.value instanceof Word)) {
      if (sameType || offers.stream().allMatch(offer -> offer.value.type().isInteger())) {
        return word(sameType ? first.type() : Type.LONG);
      } else if (offers.stream().allMatch(offer -> offer.value.type().isNumber())) {
        return word(Type.FLOAT);
      }
    }
    Val logical = logical(first);
    if (logical != null) {
      return logical;
    }
    String value = code.name();
    if (first instanceof Coded coded
        && offers.stream()
            .allMatch(
                offer -> offer.value instanceof Coded other && other.pool().equals(coded.pool()))) {
      declaration.append("int " + value + " = -1;\n");
      offers.forEach(
          offer -> offer.place.append(value + " = " + ((Coded) offer.value).code() + ";\n"));
      return new Coded(
          coded.pool(), coded.sample(), value, nullable ? "(" + value + " < 0)" : Val.NEVER);
    }
    if (offers.stream().allMatch(offer -> offer.value instanceof Text)) {
      declaration.append("Utf8 " + value + " = null;\n");
      offers.forEach(
          offer -> offer.place.append(value + " = " + ((Text) offer.value).value() + ";\n"));
      return new Text(value, nullable ? "(" + value + " == null)" : Val.NEVER);
    }
    declaration.append("Object " + value + " = null;\n");
    offers.forEach(offer -> offer.place.append(value + " = " + offer.value.boxed() + ";\n"));
    return new Boxed(sameType && !first.type().isWord() ? first.type() : Type.OTHER, value);
  }

  /** Null unless the offers are all decimals and integers, or all instants of one zone. */
  private @Nullable Val logical(Val first) {
    if (offers.stream().allMatch(offer -> offer.value instanceof Expansion)) {
      offers.replaceAll(offer -> new Offer(((Expansion) offer.value).real(), offer.place));
      return new Expansion(word(Type.FLOAT));
    }
    if (first instanceof Zoned instant
        && offers.stream()
            .allMatch(
                offer ->
                    offer.value instanceof Zoned other && other.zone().equals(instant.zone()))) {
      offers.replaceAll(offer -> new Offer(((Zoned) offer.value).micros(), offer.place));
      return new Zoned(word(Type.LONG), instant.zone());
    }
    List<Scaled> numbers = DecimalCode.scaled(offers.stream().map(Offer::value).toList(), code);
    return numbers == null ? null : decimal(numbers);
  }

  private Val decimal(List<Scaled> numbers) {
    int scale = numbers.stream().mapToInt(Scaled::scale).max().orElseThrow();
    boolean uniform = numbers.stream().allMatch(each -> each.isUniform() && each.scale() == scale);
    String own = uniform ? String.valueOf(scale) : code.name();
    declaration.append(uniform ? "" : "int " + own + " = 0;\n");
    for (int i = 0; i < numbers.size(); i++) {
      Scaled number = numbers.get(i);
      StringBuilder place = offers.get(i).place;
      place.append(uniform ? "" : own + " = " + number.ownScale() + ";\n");
      offers.set(i, new Offer(new Word(Type.LONG, number.at(scale), number.isNull()), place));
    }
    Word digits = word(Type.LONG);
    return new Scaled(
        digits.value(),
        scale,
        own,
        digits.isNull(),
        numbers.stream().anyMatch(Scaled::mayBeInteger));
  }

  private Word word(Type type) {
    boolean mixed =
        type == Type.FLOAT
            && offers.stream()
                .anyMatch(offer -> !((Word) offer.value).isInteger().equals(Val.NEVER));
    boolean narrower =
        mixed
            || (type == Type.LONG
                && offers.stream()
                    .anyMatch(offer -> !((Word) offer.value).isInt().equals(Val.NEVER)));
    String value = code.name();
    String isNull = nullable ? code.name() : Val.NEVER;
    String integral = narrower ? code.name() : Val.NEVER;
    declaration.append(Word.javaType(type) + " " + value + " = " + Word.zero(type) + ";\n");
    declaration.append(nullable ? "boolean " + isNull + " = true;\n" : "");
    declaration.append(narrower ? "boolean " + integral + " = false;\n" : "");
    for (Offer offer : offers) {
      Word word = (Word) offer.value;
      offer.place.append(value + " = " + (mixed ? word.exactDouble() : word.value()) + ";\n");
      offer.place.append(nullable ? isNull + " = " + word.isNull() + ";\n" : "");
      offer.place.append(
          narrower ? integral + " = " + (mixed ? word.isInteger() : word.isInt()) + ";\n" : "");
    }
    return new Word(type, value, isNull, integral);
  }
}
