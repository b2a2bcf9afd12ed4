-- The tables and the commonly used columns of AdventureWorksDW. sales.py makes up the rest of the rows.
CREATE TABLE DimCurrency (CurrencyKey INTEGER PRIMARY KEY, CurrencyAlternateKey TEXT, CurrencyName TEXT);
INSERT INTO DimCurrency VALUES (100, 'USD', 'US Dollar');
CREATE TABLE DimDate (
  DateKey INTEGER PRIMARY KEY, FullDateAlternateKey DATE, EnglishDayNameOfWeek TEXT, MonthNumberOfYear INTEGER,
  CalendarQuarter INTEGER, CalendarSemester INTEGER, CalendarYear INTEGER
);
CREATE TABLE DimSalesTerritory (
  SalesTerritoryKey INTEGER PRIMARY KEY, SalesTerritoryRegion TEXT, SalesTerritoryCountry TEXT, SalesTerritoryGroup TEXT
);
INSERT INTO DimSalesTerritory VALUES
  (1, 'Northwest', 'United States', 'North America'), (2, 'Northeast', 'United States', 'North America'),
  (3, 'Central', 'United States', 'North America'), (4, 'Southwest', 'United States', 'North America'),
  (5, 'Southeast', 'United States', 'North America'), (6, 'Canada', 'Canada', 'North America'),
  (7, 'France', 'France', 'Europe'), (8, 'Germany', 'Germany', 'Europe'),
  (9, 'Australia', 'Australia', 'Pacific'), (10, 'United Kingdom', 'United Kingdom', 'Europe');
CREATE TABLE DimGeography (
  GeographyKey INTEGER PRIMARY KEY, City TEXT, StateProvinceName TEXT, EnglishCountryRegionName TEXT,
  SalesTerritoryKey INTEGER REFERENCES DimSalesTerritory (SalesTerritoryKey)
);
INSERT INTO DimGeography VALUES
  (1, 'Seattle', 'Washington', 'United States', 1), (2, 'New York', 'New York', 'United States', 2),
  (3, 'Chicago', 'Illinois', 'United States', 3), (4, 'Los Angeles', 'California', 'United States', 4),
  (5, 'Miami', 'Florida', 'United States', 5), (6, 'Toronto', 'Ontario', 'Canada', 6),
  (7, 'Paris', 'Seine (Paris)', 'France', 7), (8, 'Hamburg', 'Hamburg', 'Germany', 8),
  (9, 'Sydney', 'New South Wales', 'Australia', 9), (10, 'London', 'England', 'United Kingdom', 10);
CREATE TABLE DimProductCategory (ProductCategoryKey INTEGER PRIMARY KEY, EnglishProductCategoryName TEXT);
INSERT INTO DimProductCategory VALUES (1, 'Bikes'), (2, 'Components'), (3, 'Clothing'), (4, 'Accessories');
CREATE TABLE DimProductSubcategory (
  ProductSubcategoryKey INTEGER PRIMARY KEY, EnglishProductSubcategoryName TEXT,
  ProductCategoryKey INTEGER REFERENCES DimProductCategory (ProductCategoryKey)
);
INSERT INTO DimProductSubcategory VALUES
  (1, 'Mountain Bikes', 1), (2, 'Road Bikes', 1), (3, 'Touring Bikes', 1), (4, 'Handlebars', 2),
  (12, 'Mountain Frames', 2), (14, 'Road Frames', 2), (17, 'Wheels', 2), (19, 'Caps', 3), (20, 'Gloves', 3),
  (21, 'Jerseys', 3), (22, 'Shorts', 3), (28, 'Bottles and Cages', 4), (31, 'Helmets', 4), (37, 'Tires and Tubes', 4);
CREATE TABLE DimProduct (
  ProductKey INTEGER PRIMARY KEY,
  ProductSubcategoryKey INTEGER REFERENCES DimProductSubcategory (ProductSubcategoryKey),
  EnglishProductName TEXT, ModelName TEXT, Color TEXT, Size TEXT, ProductLine TEXT, Class TEXT, Style TEXT,
  StandardCost REAL, ListPrice REAL
);
CREATE TABLE DimPromotion (
  PromotionKey INTEGER PRIMARY KEY, EnglishPromotionName TEXT, DiscountPct REAL, EnglishPromotionType TEXT,
  EnglishPromotionCategory TEXT
);
INSERT INTO DimPromotion VALUES
  (1, 'No Discount', 0, 'No Discount', 'No Discount'), (2, 'Sample Volume Deal', 0.05, 'Volume Discount', 'Reseller'),
  (3, 'Sample Season Sale', 0.15, 'Seasonal Discount', 'Customer');
CREATE TABLE DimCustomer (
  CustomerKey INTEGER PRIMARY KEY, GeographyKey INTEGER REFERENCES DimGeography (GeographyKey),
  FirstName TEXT, LastName TEXT, Gender TEXT, MaritalStatus TEXT, EnglishEducation TEXT, EnglishOccupation TEXT,
  CommuteDistance TEXT, HouseOwnerFlag TEXT, YearlyIncome REAL, TotalChildren INTEGER, NumberCarsOwned INTEGER
);
CREATE TABLE DimReseller (
  ResellerKey INTEGER PRIMARY KEY, GeographyKey INTEGER REFERENCES DimGeography (GeographyKey),
  ResellerName TEXT, BusinessType TEXT
);
CREATE TABLE FactInternetSales (
  CustomerKey INTEGER REFERENCES DimCustomer (CustomerKey), ProductKey INTEGER REFERENCES DimProduct (ProductKey),
  OrderDateKey INTEGER REFERENCES DimDate (DateKey), PromotionKey INTEGER REFERENCES DimPromotion (PromotionKey),
  CurrencyKey INTEGER REFERENCES DimCurrency (CurrencyKey),
  SalesTerritoryKey INTEGER REFERENCES DimSalesTerritory (SalesTerritoryKey),
  SalesOrderNumber TEXT, SalesOrderLineNumber INTEGER, OrderQuantity INTEGER, UnitPrice REAL, DiscountAmount REAL,
  TotalProductCost REAL, SalesAmount REAL, TaxAmt REAL, Freight REAL, OrderDate DATE
);
CREATE TABLE FactResellerSales (
  ResellerKey INTEGER REFERENCES DimReseller (ResellerKey), ProductKey INTEGER REFERENCES DimProduct (ProductKey),
  OrderDateKey INTEGER REFERENCES DimDate (DateKey), PromotionKey INTEGER REFERENCES DimPromotion (PromotionKey),
  CurrencyKey INTEGER REFERENCES DimCurrency (CurrencyKey),
  SalesTerritoryKey INTEGER REFERENCES DimSalesTerritory (SalesTerritoryKey),
  SalesOrderNumber TEXT, SalesOrderLineNumber INTEGER, OrderQuantity INTEGER, UnitPrice REAL, DiscountAmount REAL,
  TotalProductCost REAL, SalesAmount REAL, TaxAmt REAL, Freight REAL, OrderDate DATE
);
CREATE TABLE FactCallCenter (
  FactCallCenterID INTEGER PRIMARY KEY, DateKey INTEGER REFERENCES DimDate (DateKey), WageType TEXT, Shift TEXT,
  Calls INTEGER, Orders INTEGER, IssuesRaised INTEGER, ServiceGrade REAL, Date DATE
);
