package dev.spar.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmountTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "$1,250.00;1250.00;$",
        "$1,250;1250;$",
        "$3.499;3.499;$",
        "-$.50;-0.50;$",
        "$-5;-5;$",
        "($1,000.00);-1000.00;$",
        "$ (7);-7;$",
        "(4.25);-4.25;``",
        "(4.250);-4.250;``",
        "800.00-;-800.00;``",
        "−4.5;-4.5;``",
        "1.299,99;1299.99;``",
        "1.299,99- €;-1299.99;€",
        "R$ 1.299,99;1299.99;R$",
        "1.234.567;1234567;``",
        "1,234,567;1234567;``",
        "12,34,567.50;1234567.50;``",
        "1 250,50;1250.50;``",
        "1\u202f250;1250;``",
        "CHF 1'250.50;1250.50;CHF",
        "12 USD;12;USD",
        "12,5;12.5;``",
        "0,125;0.125;``",
        "1234,567;1234.567;``"
      })
  void reads(String text, BigDecimal value, String currency) {
    assertThat(Amount.parse(text)).isEqualTo(new Amount(value, currency));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "$",
        "1,250",
        "€1.250",
        "1,2,3",
        "1.2.3",
        "10.11.12",
        "1,23.4",
        "1 2",
        "1_000",
        "(5",
        "5)",
        "-5-",
        "(-5)",
        "$5€",
        "12 PCS",
        "TOP10",
        "12 kg",
        "2024-03",
        "1,234 567"
      })
  void refusesWhatHasNoReadingOrTwo(String text) {
    assertThat(Amount.parse(text)).isNull();
  }

  @Test
  void aKnownDecimalMarkSettlesTheReading() {
    assertThat(Amount.parse("1,250", '.')).isEqualTo(new Amount(new BigDecimal("1250"), ""));
    assertThat(Amount.parse("1,250", ',')).isEqualTo(new Amount(new BigDecimal("1.250"), ""));
  }
}
