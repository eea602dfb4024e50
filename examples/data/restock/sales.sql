create table sales(sold_on date, part varchar(8), quantity int);
insert into sales values
  ('2024-02-27', 'B8', 500), ('2024-03-04', 'B8', 120), ('2024-03-05', 'N8', 40),
  ('2024-03-12', 'H2', 6), ('2024-03-19', 'B8', 60), ('2024-03-26', 'H2', 8);
